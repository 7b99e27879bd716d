#include "commands.hpp"

int main(int argc, char** argv) {
  return hcnn::cli::run({.name = "hcnn-preprocess",
                         .summary = "Turns labelled DNA into datasets of sparse images.",
                         .commands = {hcnn::encode_command(), hcnn::inspect_command(),
                                      hcnn::fetch_command(), hcnn::curves_command()}},
                        std::span(argv, argc));
}
