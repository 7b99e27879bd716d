#include "commands.hpp"

int main(int argc, char** argv) {
  return hcnn::cli::run(
      {.name = "hcnn",
       .summary = "Applies trained DNA sequence classifiers.",
       .commands = {hcnn::predict_command(), hcnn::evaluate_command(), hcnn::report_command()}},
      std::span(argv, argc));
}
