#include "hcnn/infer/predictor.hpp"

#include <ATen/ops/arange.h>

#include <algorithm>
#include <future>

#include "hcnn/base/error.hpp"
#include "hcnn/base/parallel.hpp"
#include "hcnn/dataset/dataset.hpp"
#include "hcnn/nn/model_file.hpp"
#include "hcnn/nn/predict.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> model_files(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    if (entry.path().filename() == "model.safetensors") files.push_back(entry.path());
  }
  if (files.empty()) {
    refuse(
        "{}: holds no model.safetensors; name a model file, or a run folder with a finished fold",
        path.string());
  }
  std::ranges::sort(files);
  return files;
}

// Folds may differ in what their records decide, so architectures are not compared.
bool belong_together(const nn::LoadedModel& one, const nn::LoadedModel& other) {
  const nn::Spec& first = one.network->spec();
  const nn::Spec& second = other.network->spec();
  if (one.origin.dataset_hash != other.origin.dataset_hash ||
      one.origin.ensemble != other.origin.ensemble)
    return false;
  return !one.origin.ensemble.empty() ||
         (first.model == second.model && first.encoding == second.encoding);
}

// Records that are predicted together.
struct Block {
  std::vector<Record> records;
  Texts sequences;
  Probabilities probabilities;
  bool last = false;
};

Block read_block(RecordReader& reader, const Encoding& encoding, std::int64_t most_windows) {
  Block block;
  for (std::int64_t windows = 0; windows < most_windows;) {
    Record record;
    block.last = !reader.next(record);
    if (block.last) break;
    require_kmer(record, encoding.k, [&] { return reader.place_of(record); });
    windows += window_count(encoding, std::ssize(record.bases));
    block.sequences.push_back(record.bases);
    block.records.push_back(std::move(record));
  }
  return block;
}

}  // namespace

Probabilities predict_sequences(const nn::Network& network, const Texts& sequences) {
  const Encoding& encoding = network.spec().encoding;
  const at::Device device = network.device().where;
  const Windows windows(sequences, encoding);
  const nn::Images images = nn::encoded_images(
      windows.size(), [&](std::int64_t i) { return windows.bases(sequences, encoding, i); },
      encoding, device);
  const at::Tensor rows = at::arange(windows.size(), at::dtype(at::kLong).device(device));
  return nn::mean_by_record(nn::window_logits(network, images, rows), windows.first);
}

Predictor::Predictor(const fs::path& path, const nn::Device& device) {
  const std::vector<fs::path> files = model_files(path);
  std::vector<nn::LoadedModel> models;
  for (const fs::path& file : files) {
    const nn::LoadedModel& model = models.emplace_back(nn::load_model(file, device));
    if (belong_together(models.front(), model)) continue;
    refuse("{} and {} are of different datasets or models; name a folder that holds one kind",
           files.front().string(), file.string());
  }
  std::ranges::stable_sort(models, std::greater(), [](const nn::LoadedModel& model) {
    return model.network->spec().encoding.k;
  });
  for (nn::LoadedModel& model : models) networks_.push_back(std::move(model.network));
}

Predictor::~Predictor() = default;

const nn::Spec& Predictor::spec() const { return networks_.front()->spec(); }

Probabilities Predictor::predict(const Texts& sequences) const {
  Probabilities mean;
  for (const auto& network : networks_)
    mean.add(predict_sequences(*network, sequences), 1 / static_cast<double>(networks_.size()));
  return mean;
}

Probabilities Predictor::predict(std::string_view bases) const {
  Texts one;
  one.push_back(bases);
  return predict(one);
}

std::int64_t Predictor::windows_at_once() const { return nn::windows_at_once(*networks_.front()); }

void Predictor::predict_each(
    RecordReader& reader,
    const std::function<void(const Record&, std::span<const float>)>& take) const {
  const auto hand_over = [&](const Block& block) {
    for (std::int64_t i = 0; i < std::ssize(block.records); ++i)
      take(block.records[i], block.probabilities.row(i));
  };
  const std::int64_t most_windows = windows_at_once();
  const auto launch = thread_count() > 1 ? std::launch::async : std::launch::deferred;
  Block done;
  for (Block block = read_block(reader, spec().encoding, most_windows); !block.records.empty();) {
    // The block before is handed over, and the one after read, while this one is predicted.
    std::future<Block> next = std::async(launch, [&, last = block.last] {
      set_thread_count(1);
      hand_over(std::exchange(done, {}));
      return last ? Block() : read_block(reader, spec().encoding, most_windows);
    });
    block.probabilities = predict(block.sequences);
    done = std::exchange(block, next.get());
  }
  hand_over(done);
}

}  // namespace hcnn
