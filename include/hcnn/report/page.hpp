// report.html: one file that needs no network and runs no script.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "hcnn/report/results.hpp"
#include "hcnn/report/search.hpp"

namespace hcnn {

// Writes summary.json and report.html into the run folder. For a reproduction of the paper it also
// writes tables.txt and figure4.svg, and for a search trials.tsv. Returns the tables to print.
std::string write_reports(const std::filesystem::path& run, const std::vector<Json>& fold_results,
                          const std::optional<SearchResults>& search = {});

}  // namespace hcnn
