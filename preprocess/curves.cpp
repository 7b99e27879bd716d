#include <iostream>

#include "commands.hpp"
#include "hcnn/report/paper_tables.hpp"

namespace hcnn {

cli::Command curves_command() {
  return {.name = "curves",
          .summary = "Print how well each curve keeps distant elements near (the paper's Table 6)",
          .examples = "  hcnn-preprocess curves\n",
          .declare = [](CLI::App& /*app*/) -> cli::Action {
            return [] { std::cout << as_text(curve_measure_table()); };
          }};
}

}  // namespace hcnn
