#include "hcnn/train/checkpoint.hpp"

#include <iostream>

#include "hcnn/io/safetensors.hpp"
#include "hcnn/nn/model_file.hpp"

namespace hcnn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, epochs, steps, loss_sum, seconds)

namespace {

namespace fs = std::filesystem;

constexpr std::array kNewestFirst{"checkpoint.safetensors", "checkpoint-previous.safetensors"};

FileFormat checkpoint_format() { return {.name = "hcnn-checkpoint", .version = 1}; }

// Fills `state` and returns the position as JSON, or an empty text if there is no checkpoint.
std::string read_newest(const Checkpoints& checkpoints, const TrainingState& state) {
  for (const char* name : kNewestFirst) {
    const fs::path path = checkpoints.folder / name;
    if (!fs::exists(path)) continue;
    TensorFile file;
    try {
      file = read_safetensors(path, checkpoint_format());
    } catch (const DamagedFile& damage) {
      std::cerr << std::format(
          "{} is damaged ({}); going back to {}\n", path.string(), damage.cause,
          name == kNewestFirst.front() && fs::exists(checkpoints.folder / kNewestFirst.back())
              ? "the checkpoint before it"
              : "the start of that fold");
      fs::remove(path);
      continue;
    }
    if (file.metadata["identity"] != checkpoints.identity) {
      refuse("{}: is a checkpoint of other data or settings; remove it, or choose another --out",
             path.string());
    }
    for (const auto& [key, tensor] : state) nn::fill_from(file, path, key, tensor);
    return file.metadata["position"];
  }
  return "";
}

}  // namespace

void Checkpoints::save(const Position& position, const TrainingState& state) const {
  TensorFile file{.metadata = {{"identity", identity}, {"position", Json(position).dump()}}};
  for (const auto& [name, tensor] : state) file.arrays[name] = nn::array_of(tensor);
  if (require_folder) require_folder();
  std::error_code none_yet;
  fs::rename(folder / kNewestFirst.front(), folder / kNewestFirst.back(), none_yet);
  write_safetensors(folder / kNewestFirst.front(), checkpoint_format(), std::move(file));
}

std::optional<Position> Checkpoints::load(const TrainingState& state, Communicator& group) const {
  const std::string text = group.broadcast(group.rank() == 0 ? read_newest(*this, state) : "");
  if (text.empty()) return std::nullopt;
  for (const auto& [name, tensor] : state) {
    if (group.rank() != 0)
      tensor.fill_(-0.0F);  // the one value whose sum changes no bit of another
    nn::sum_over(group, tensor);
  }
  group.wait();
  return Json::parse(text).get<Position>();
}

void Checkpoints::remove() const {
  for (const char* name : kNewestFirst) fs::remove(folder / name);
}

}  // namespace hcnn
