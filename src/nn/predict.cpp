#include "hcnn/nn/predict.hpp"

#include <c10/core/InferenceMode.h>

#include "hcnn/base/parallel.hpp"

namespace hcnn::nn {

namespace {

std::int64_t prediction_batch(const Network& network) {
  const Encoding& encoding = network.spec().encoding;
  const std::int64_t pixels = std::max<std::int64_t>(Encoder(encoding).pixels(), 128);
  if (!network.device().where.is_cpu()) return divide_up(std::int64_t{1} << 20, pixels);
  // A batch should stay in cache, but weights are laid out again for each, and the first layer's
  // grow with k. Counts of k-mers take the same room for a window of any length.
  const Model model = network.spec().model;
  if (encoding.k > 1 && (model == Model::lstm || model == Model::svm)) return 128;
  return divide_up(std::int64_t{1} << (12 + std::max(encoding.k, 4)), pixels);
}

}  // namespace

std::int64_t windows_at_once(const Network& network) {
  return (network.device().where.is_cpu() ? 8 * thread_count() : 4) * prediction_batch(network);
}

Tensor window_logits(const Network& network, const Images& images, const Tensor& rows) {
  const std::int64_t count = rows.size(0);
  const Tensor result =
      network.parameters().flat().new_empty({count, std::ssize(network.spec().classes)});
  // Each CPU thread takes whole batches through the network, so none waits for another.
  const int lanes = result.is_cpu() ? thread_count() : 1;
  const std::int64_t batches =
      std::min(count, divide_up(count, lanes * prediction_batch(network)) * lanes);
  const auto predict = [&](std::int64_t batch) {
    const c10::InferenceMode no_gradients;
    const Range range = share_of(count, batch, batches);
    result.slice(0, range.begin, range.end)
        .copy_(network.predicted_logits(images(rows.slice(0, range.begin, range.end))));
  };
  if (result.is_cpu()) {
    parallel_for(batches, predict);
  } else {
    for (std::int64_t batch = 0; batch < batches; ++batch) predict(batch);
  }
  return result;
}

Probabilities mean_by_record(const Tensor& logits, std::span<const std::int64_t> first_window) {
  const Tensor on_host = logits.cpu().softmax(1);
  const auto windows = on_host.accessor<float, 2>();
  Probabilities means{.classes = static_cast<int>(on_host.size(1))};
  for (std::size_t record = 0; record + 1 < first_window.size(); ++record) {
    const Range range{first_window[record], first_window[record + 1]};
    for (int label = 0; label < means.classes; ++label) {
      double sum = 0;
      for (std::int64_t window = range.begin; window < range.end; ++window)
        sum += windows[window][label];
      means.values.push_back(static_cast<float>(sum / static_cast<double>(range.size())));
    }
  }
  return means;
}

}  // namespace hcnn::nn
