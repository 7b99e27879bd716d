#include "hcnn/infer/predictor.hpp"

#include <ATen/ops/arange.h>

#include <algorithm>

#include "hcnn/base/error.hpp"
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

std::int64_t Predictor::windows_at_once() const {
  return 4 * nn::prediction_batch(*networks_.front());
}

void Predictor::predict_each(
    RecordReader& reader,
    const std::function<void(const Record&, std::span<const float>)>& take) const {
  const Encoding& encoding = spec().encoding;
  const std::int64_t most_windows = windows_at_once();
  for (bool more = true; more;) {
    std::vector<Record> records;
    Texts sequences;
    for (std::int64_t windows = 0; windows < most_windows;) {
      Record record;
      more = reader.next(record);
      if (!more) break;
      require_kmer(record, encoding.k, [&] { return reader.place_of(record); });
      windows += window_count(encoding, std::ssize(record.bases));
      sequences.push_back(record.bases);
      records.push_back(std::move(record));
    }
    if (records.empty()) return;
    const Probabilities probabilities = predict(sequences);
    for (std::int64_t i = 0; i < probabilities.rows(); ++i) take(records[i], probabilities.row(i));
  }
}

}  // namespace hcnn
