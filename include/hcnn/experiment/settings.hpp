// The settings of a run.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "hcnn/dataset/folds.hpp"
#include "hcnn/io/record_reader.hpp"
#include "hcnn/nn/device_options.hpp"
#include "hcnn/nn/spec.hpp"
#include "hcnn/train/settings.hpp"

namespace hcnn {

// The two differ only in how a fold's records are used: see FoldRule::halve_held_out.
enum class Recipe : std::uint8_t { tuned, paper };
constexpr auto names_of(Recipe /*tag*/) { return std::array{"tuned", "paper"}; }

enum class Switch : std::uint8_t { automatic, on, off };
constexpr auto names_of(Switch /*tag*/) { return std::array{"auto", "on", "off"}; }

struct RunSettings {
  std::vector<std::filesystem::path> data;  // none is the simulated example
  Columns columns;
  std::filesystem::path genome;
  EncodingChoice encoding;
  std::set<nn::Model> models{nn::Model::hcnn};
  nn::Architecture architecture;
  Recipe recipe = Recipe::tuned;
  std::optional<Split> split;  // by default the dataset's given one, or else overlap-free
  Switch balance = Switch::automatic;
  int folds = 10;
  std::uint64_t seed = 0;
  TrainSettings training;

  // A reproduction takes folders as data, uses the paper's k, and trains HCNN on several curves.
  bool reproduces = false;
  std::set<Curve> compared_curves;
  std::vector<std::string> only_datasets;

  // These change where and how fast a run goes, and its results only by rounding.
  std::filesystem::path out;
  std::vector<int> only_folds;
  std::optional<int> ranks_per_fold;
  nn::DeviceOptions device;
  double checkpoint_seconds = 120;

  [[nodiscard]] FoldRule fold_rule() const {
    return {.split = split.value_or(Split::overlap_free),
            .folds = folds,
            .halve_held_out = recipe == Recipe::paper,
            .seed = seed};
  }
};

// With all that was left to the dataset decided. Throws InputError.
RunSettings resolved(RunSettings settings, const Dataset& dataset);

inline RunSettings reproduction_settings() {
  using enum nn::Model;
  return {.models = {hcnn, seq_hcnn, seq_cnn, lstm, svm},
          .recipe = Recipe::paper,
          .split = Split::random,
          .reproduces = true,
          .compared_curves = {kPapersCurves.begin(), kPapersCurves.end()},
          .out = "runs/paper"};
}

}  // namespace hcnn
