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

// The folds of an SVM differ in size, so architectures are not compared.
bool same_kind(const nn::Spec& one, const nn::Spec& other) {
  return one.model == other.model && one.encoding == other.encoding && one.classes == other.classes;
}

}  // namespace

Predictor::Predictor(const fs::path& path, const nn::Device& device) {
  const std::vector<fs::path> files = model_files(path);
  std::string dataset_hash;
  for (const fs::path& file : files) {
    nn::LoadedModel model = nn::load_model(file, device);
    if (networks_.empty()) {
      dataset_hash = model.origin.dataset_hash;
    } else if (model.origin.dataset_hash != dataset_hash ||
               !same_kind(model.network->spec(), spec())) {
      refuse("{} and {} are of different datasets or models; name a folder that holds one kind",
             files.front().string(), file.string());
    }
    networks_.push_back(std::move(model.network));
  }
}

Predictor::~Predictor() = default;

const nn::Spec& Predictor::spec() const { return networks_.front()->spec(); }

Probabilities Predictor::predict(const Texts& sequences) const {
  const Encoding& encoding = spec().encoding;
  const at::Device device = networks_.front()->device().where;
  const Windows windows(sequences, encoding);
  const nn::Images images = nn::encoded_images(
      windows.size(), [&](std::int64_t i) { return windows.bases(sequences, encoding, i); },
      encoding, device);
  const at::Tensor rows = at::arange(windows.size(), at::dtype(at::kLong).device(device));
  at::Tensor sum;
  for (const auto& network : networks_) {
    const at::Tensor member = nn::window_probabilities(*network, images, rows);
    sum = sum.defined() ? sum.add_(member) : member;
  }
  return nn::mean_by_record(sum.div_(std::ssize(networks_)), windows.first);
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
