#include <cstdlib>
#include <iostream>

#include "commands.hpp"
#include "hcnn/nn/runtime.hpp"

int main(int argc, char** argv) {
  using namespace hcnn;
  const int status =
      cli::run({.name = "hcnn",
                .summary = "Applies trained DNA sequence classifiers.",
                .commands = {predict_command(), evaluate_command(), scan_command(),
                             variants_command(), explain_command(), report_command()},
                .describe_build = nn::describe_build},
               std::span(argv, argc));
  // LibTorch's static destructors would take a quarter of a short command's time.
  std::cout.flush();
  std::quick_exit(status);
}
