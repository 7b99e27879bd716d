#include "hcnn/nn/predict.hpp"

#include <ATen/core/grad_mode.h>

namespace hcnn::nn {

std::int64_t prediction_batch(const Network& network) {
  // On the CPU a batch should stay in cache, but the first layer's table, which grows with k, is
  // laid out again for each.
  const Encoding& encoding = network.spec().encoding;
  const int doublings = network.device().where.is_cpu() ? 12 + std::max(encoding.k, 4) : 20;
  return divide_up(std::int64_t{1} << doublings,
                   std::max<std::int64_t>(Encoder(encoding).pixels(), 128));
}

Tensor window_logits(const Network& network, const Images& images, const Tensor& rows) {
  const at::NoGradGuard no_gradients;
  const Tensor result =
      network.parameters().flat().new_empty({rows.size(0), std::ssize(network.spec().classes)});
  const std::int64_t batch = prediction_batch(network);
  for (std::int64_t first = 0; first < rows.size(0); first += batch) {
    result.slice(0, first, first + batch)
        .copy_(network.predicted_logits(images(rows.slice(0, first, first + batch))));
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
