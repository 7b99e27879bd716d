// A saved model, or the mean of several, applied to records.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "hcnn/dataset/lists.hpp"
#include "hcnn/io/record_reader.hpp"
#include "hcnn/metrics/scores.hpp"
#include "hcnn/nn/runtime.hpp"
#include "hcnn/nn/spec.hpp"

namespace hcnn {

namespace nn {
class Network;
}

// A sequence longer than the network's window gets the mean of its windows.
Probabilities predict_sequences(const nn::Network& network, const Texts& sequences);

class Predictor {
 public:
  // `path` is a model file, or a folder above several of one dataset and one model or ensemble.
  Predictor(const std::filesystem::path& path, const nn::Device& device);
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;
  ~Predictor();

  // That of the largest k. All have the same window and classes.
  [[nodiscard]] const nn::Spec& spec() const;
  [[nodiscard]] const std::vector<std::unique_ptr<nn::Network>>& networks() const {
    return networks_;
  }

  // Enough to keep the device busy.
  [[nodiscard]] std::int64_t windows_at_once() const;

  [[nodiscard]] Probabilities predict(const Texts& sequences) const;
  [[nodiscard]] Probabilities predict(std::string_view bases) const;

  // Calls `take` for each record of `reader`, in order, holding a few batches at a time. `take` and
  // `reader` may be called from another thread, but never at once.
  void predict_each(RecordReader& reader,
                    const std::function<void(const Record&, std::span<const float>)>& take) const;

 private:
  std::vector<std::unique_ptr<nn::Network>> networks_;
};

}  // namespace hcnn
