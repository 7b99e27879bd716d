// A dataset of a run, as each rank holds it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/experiment/settings.hpp"

namespace hcnn {

struct Source {
  std::string name;
  std::filesystem::path input;  // as given; empty for the simulated example
  std::filesystem::path file;   // the dataset file that ranks read
  Dataset dataset;              // with the encoding that the run asks for
  Encoding stored;              // that of the file's images
  std::string hash;

  [[nodiscard]] bool encoded_by_run() const { return file != input; }

  // From the file if it has them in this encoding, and else from the bases.
  [[nodiscard]] std::vector<Pixel> images(const Encoding& encoding) const;

  // Runs `work`, and names this source in any InputError.
  void blamed(const std::function<void()>& work) const;
};

// The run's sources, with names and paths only.
std::vector<Source> name_sources(const RunSettings& settings);

// Fills in the dataset from the input, whatever its format, and checks all of a dataset file.
void read_input(Source& source, const RunSettings& settings);

// Fills in the dataset from the dataset file.
void read_encoded(Source& source, const RunSettings& settings);

}  // namespace hcnn
