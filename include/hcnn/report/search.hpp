// The trials of a search, as its folder keeps them, and their tables.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "hcnn/report/json.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {

// A run folder is a search's if it has this file.
inline constexpr const char* kSearchFile = "search.json";

struct SearchResults {
  int wanted = 0;              // trials from 0 up to this
  Json space;                  // by setting, {law: values}
  std::map<int, Json> trials;  // that are finished or failed

  // The trials that did not fail, by validation accuracy and then loss. The first is the winner.
  [[nodiscard]] std::vector<int> ranking() const;
  [[nodiscard]] std::vector<int> missing() const;
};

// With `fresh` results too, which the disk may not show yet.
SearchResults read_search(const std::filesystem::path& run, const std::vector<Json>& fresh = {});

// The best few, with a note on those that failed or are missing.
Table trial_table(const SearchResults& results);

// A row for every trial, finished or not.
std::string trials_tsv(const SearchResults& results);

// The table, and charts of the score against each setting.
std::string search_section(const SearchResults& results);

}  // namespace hcnn
