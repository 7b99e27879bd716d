#include "hcnn/nn/predict.hpp"

#include <ATen/core/grad_mode.h>

namespace hcnn::nn {

std::int64_t prediction_batch(const Network& network) {
  const std::int64_t pixels_in_batch = std::int64_t{1}
                                       << (network.device().where.is_cpu() ? 17 : 20);
  return divide_up(pixels_in_batch,
                   std::max<std::int64_t>(Encoder(network.spec().encoding).pixels(), 128));
}

Tensor window_probabilities(const Network& network, const Images& images, const Tensor& rows) {
  const at::NoGradGuard no_gradients;
  const Tensor result =
      network.parameters().flat().new_empty({rows.size(0), std::ssize(network.spec().classes)});
  const std::int64_t batch = prediction_batch(network);
  for (std::int64_t first = 0; first < rows.size(0); first += batch) {
    const Tensor logits = network.logits({}, images(rows.slice(0, first, first + batch)));
    result.slice(0, first, first + batch).copy_(logits.softmax(1));
  }
  return result;
}

Probabilities mean_by_record(const Tensor& probabilities,
                             std::span<const std::int64_t> first_window) {
  const Tensor on_host = probabilities.cpu();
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
