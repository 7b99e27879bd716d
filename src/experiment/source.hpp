// A dataset of a run, as each rank holds it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/experiment/settings.hpp"

namespace hcnn {

struct Source {
  std::string name;
  std::filesystem::path input;  // as given; empty for the simulated example
  std::filesystem::path file;   // the dataset file that ranks read
  Dataset dataset;
  std::string hash;
  std::vector<Pixel> images;

  [[nodiscard]] bool encoded_by_run() const { return file != input; }
};

// The run's sources, with names and paths only.
std::vector<Source> name_sources(const RunSettings& settings);

// Fills in the dataset from the input, whatever its format.
void read_input(Source& source, const RunSettings& settings);

// Fills in the dataset from the dataset file.
void read_encoded(Source& source, const RunSettings& settings);

}  // namespace hcnn
