// The settings that a search varies, and the values that each trial draws.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hcnn/nn/spec.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/train/settings.hpp"

namespace hcnn {

enum class Law : std::uint8_t { uniform, log_uniform, integer, choice };
constexpr auto names_of(Law /*tag*/) {
  return std::array{"uniform", "log-uniform", "integer", "choice"};
}

struct Dimension {
  std::string name;  // of its option
  Law law = Law::choice;
  std::vector<Json> values;  // the choices, or the two ends, which both can be drawn
  std::string place;         // its file and line
};

using Space = std::vector<Dimension>;

// Throws InputError for a bad file, or a setting that `model` does not have.
Space read_space(const std::filesystem::path& file, nn::Model model);

Space default_space(nn::Model model, Optimiser optimiser);

// By name. A value depends on the seed, the trial and its own dimension alone.
Json draw_trial(const Space& space, std::uint64_t seed, int trial);

}  // namespace hcnn
