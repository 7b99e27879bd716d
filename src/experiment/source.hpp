// A dataset of a run, as each rank holds it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "hcnn/comm/node.hpp"
#include "hcnn/dataset/dataset.hpp"
#include "hcnn/experiment/settings.hpp"
#include "hcnn/nn/images.hpp"

namespace hcnn {

struct Source {
  std::string name;
  std::filesystem::path input;  // as given; empty for the simulated example
  std::filesystem::path file;   // the dataset file that ranks read
  Dataset dataset;              // with the encoding that the run asks for
  Encoding stored;              // that of the file's images
  Array<Pixel> pixels;          // those images, where the run has a use for them
  std::string hash;

  [[nodiscard]] bool encoded_by_run() const { return file != input; }

  // The file's if they are in this encoding, and else from the bases. Keeps a reference to
  // `windows`.
  [[nodiscard]] nn::Images images(const Windows& windows, const Encoding& encoding,
                                  at::Device device) const;

  // Runs `work`, and names this source in any InputError.
  void blamed(const std::function<void()>& work) const;
};

// The run's sources, with names and paths only.
std::vector<Source> name_sources(const RunSettings& settings);

// Fills in the dataset from the input, whatever its format, and checks all of a dataset file.
void read_input(Source& source, const RunSettings& settings);

// Fills in the dataset from the dataset file.
void read_encoded(Source& source, const RunSettings& settings);

// From the ranks that lead their nodes, and have read it, to the others. Collective.
void share(Source& source, const Node& node, Communicator& world);

// Throws InputError unless each of the folds has records to train, validate and test on.
void require_folds(const Source& source, const RunSettings& settings,
                   const std::vector<int>& folds);

}  // namespace hcnn
