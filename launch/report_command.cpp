#include <iostream>

#include "commands.hpp"
#include "hcnn/report/page.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {
namespace {

void report(const std::filesystem::path& run) {
  const std::vector<Json> results = read_results(run);
  std::optional<SearchResults> search;
  if (std::filesystem::exists(run / kSearchFile)) search = read_search(run);
  if (results.empty() && !search)
    refuse("{}: holds no finished fold; name the --out folder of a run of hcnn-dist", run.string());
  std::cout << write_reports(run, results, search);
  Progress(true).say("Wrote " + (run / "report.html").string());
}

}  // namespace

cli::Command report_command() {
  return {.name = "report",
          .summary =
              "Write a run's report.html and summary.json again, from the folds that are finished",
          .examples = "  hcnn report runs/H3\n",
          .declare = [](CLI::App& app) -> cli::Action {
            const auto run = std::make_shared<std::filesystem::path>();
            app.add_option("RUN", *run, "A run folder")->required();
            return [run] { report(*run); };
          }};
}

}  // namespace hcnn
