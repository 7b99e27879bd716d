#include "hcnn/experiment/space.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "hcnn/base/hash.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/base/random.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

constexpr std::string_view kDefaultSpace = R"(
lr = { log-uniform = [3e-4, 1e-2] }
batch-size = { choice = [32, 64, 128, 300] }
dropout = { uniform = [0, 0.6] }
activation = { choice = ["elu", "relu", "leaky-relu"] }
pooling = { choice = ["average", "max"] }
conv1-kernel = { integer = [3, 9] }
conv1-channels = { choice = [16, 32, 64] }
conv2-kernel = { choice = [3, 5] }
conv2-channels = { choice = [32, 64] }
channels = { choice = [16, 32, 48, 64] }
blocks = { integer = [3, 8] }
)";

// Not the seed or the split: trials are compared on the same records.
std::vector<std::string> settings_of(nn::Model model) {
  using enum nn::Model;
  if (model == svm) refuse("the SVM chooses its own settings; search another --model");
  std::vector<std::string> names{"lr",           "batch-size", "epochs", "patience",
                                 "gl-threshold", "k",          "shift",  "strand"};
  if (model == dilated) {
    names.insert(names.end(), {"dropout", "weight-decay", "channels", "blocks"});
  } else if (model != lstm) {
    names.insert(names.end(), {"dropout", "activation"});
  }
  if (model == hcnn || model == seq_hcnn) {
    names.insert(names.end(), {"weight-decay", "pooling", "conv1-kernel", "conv1-channels",
                               "conv2-kernel", "conv2-channels"});
  }
  if (model == hcnn) names.emplace_back("curve");
  return names;
}

// Null for anything but a finite number or a text.
Json value_of(const toml::node& node) {
  if (node.is_string()) return **node.as_string();
  if (node.is_integer()) return **node.as_integer();
  if (node.is_floating_point() && std::isfinite(**node.as_floating_point()))
    return **node.as_floating_point();
  return {};
}

void check_values(const Dimension& dimension) {
  const std::vector<Json>& values = dimension.values;
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) {
      refuse("{}: {} of {} needs {}", dimension.place, name_of(dimension.law), dimension.name,
             wanted);
    }
  };
  if (dimension.law == Law::choice) {
    require(!values.empty() && std::ranges::none_of(values, &Json::is_null),
            "a list of numbers or texts");
    return;
  }
  require(
      values.size() == 2 && std::ranges::all_of(values, &Json::is_number) && values[0] <= values[1],
      "two numbers, the lower first");
  if (dimension.law == Law::integer)
    require(std::ranges::all_of(values, &Json::is_number_integer), "whole numbers");
  if (dimension.law == Law::log_uniform) require(values[0] > 0, "numbers above 0");
}

Dimension dimension_of(std::string name, const toml::node& node, const std::string& file) {
  Dimension dimension{.name = std::move(name),
                      .place = std::format("{}, line {}", file, node.source().begin.line)};
  const toml::table* const entry = node.as_table();
  if (entry == nullptr || entry->size() != 1 || !entry->cbegin()->second.is_array()) {
    refuse("{}: write {} as {{ LAW = [...] }}, where LAW is one of {}", dimension.place,
           shown(dimension.name), joined(names_of(Law{})));
  }
  try {
    dimension.law = from_name<Law>(entry->cbegin()->first.str());
  } catch (const InputError& error) {
    refuse("{}: {}", dimension.place, error.what());
  }
  for (const toml::node& value : *entry->cbegin()->second.as_array())
    dimension.values.push_back(value_of(value));
  check_values(dimension);
  return dimension;
}

Space parse_space(std::string_view text, const std::string& file) {
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse("{}, line {}: this is not TOML ({})", file, error.source().begin.line,
           error.description());
  }
  Space space;
  for (const auto& [key, node] : table) space.push_back(dimension_of(std::string(key), node, file));
  return space;
}

// Three digits read well, and are the same whichever maths library drew them.
Json rounded(double value, const Dimension& dimension) {
  const double low = dimension.values[0];
  const double high = dimension.values[1];
  return std::clamp(as_number(std::format("{:.3g}", value)).value_or(value), low, high);
}

Json draw(const Dimension& dimension, Random random) {
  const std::vector<Json>& values = dimension.values;
  if (dimension.law == Law::choice) return values[random.below(values.size())];
  const double low = values[0];
  const double high = values[1];
  if (dimension.law == Law::integer)
    return static_cast<std::int64_t>(low + std::floor(random.uniform() * (high - low + 1)));
  return rounded(dimension.law == Law::uniform ? std::lerp(low, high, random.uniform())
                                               : low * std::pow(high / low, random.uniform()),
                 dimension);
}

}  // namespace

Space read_space(const std::filesystem::path& file, nn::Model model) {
  const std::vector<std::string> known = settings_of(model);
  Space space = parse_space(read_file(file), file.string());
  if (space.empty()) refuse("{}: names no setting; give some of {}", file.string(), joined(known));
  for (const Dimension& dimension : space) {
    if (std::ranges::count(known, dimension.name) > 0) continue;
    refuse("{}: {} cannot be searched for {}; choose from {}", dimension.place,
           shown(dimension.name), name_of(model), joined(known));
  }
  return space;
}

Space default_space(nn::Model model, Optimiser optimiser) {
  const std::vector<std::string> known = settings_of(model);
  Space space = parse_space(std::format("{}weight-decay = {{ log-uniform = [{}] }}", kDefaultSpace,
                                        optimiser == Optimiser::adam ? "1e-5, 1e-2" : "1e-2, 1"),
                            "the default space");
  std::erase_if(space,
                [&](const Dimension& one) { return std::ranges::count(known, one.name) == 0; });
  return space;
}

Json draw_trial(const Space& space, std::uint64_t seed, int trial) {
  Json values = Json::object();
  for (const Dimension& dimension : space) {
    values[dimension.name] =
        draw(dimension, Random(Purpose::search, {seed, static_cast<std::uint64_t>(trial),
                                                 Hasher().add(dimension.name).value()}));
  }
  return values;
}

}  // namespace hcnn
