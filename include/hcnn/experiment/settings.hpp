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

// See recipe.hpp, and FoldRule::halve_held_out.
enum class Recipe : std::uint8_t { tuned, paper };
constexpr auto names_of(Recipe /*tag*/) { return std::array{"tuned", "paper"}; }

enum class Switch : std::uint8_t { automatic, on, off };
constexpr auto names_of(Switch /*tag*/) { return std::array{"auto", "on", "off"}; }

enum class Strand : std::uint8_t { automatic, both, forward };
constexpr auto names_of(Strand /*tag*/) { return std::array{"auto", "both", "forward"}; }

// What the user has fixed of how models are trained. The recipe chooses the rest.
struct TrainChoice {
  std::optional<Optimiser> optimiser;
  std::optional<int> epochs;
  std::optional<int> batch_size;
  std::optional<double> learning_rate;
  std::optional<double> weight_decay;
  double gl_threshold = TrainSettings().gl_threshold;
  std::optional<int> patience;
  std::optional<double> dropout;
  std::optional<int> shift;
  Strand strand = Strand::automatic;
  Switch calibrate = Switch::automatic;
  Switch balance = Switch::automatic;
};

struct RunSettings {
  std::vector<std::filesystem::path> data;  // none is the simulated example
  Columns columns;
  std::filesystem::path genome;
  EncodingChoice encoding;
  std::set<nn::Model> models{nn::Model::hcnn};
  nn::Architecture architecture;
  Recipe recipe = Recipe::tuned;
  std::optional<Split> split;  // by default the dataset's given one, or else overlap-free
  int folds = 10;
  int ensemble = 1;  // members of a fold
  std::uint64_t seed = 0;
  TrainChoice training;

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
