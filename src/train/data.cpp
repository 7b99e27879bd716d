#include "hcnn/train/data.hpp"

#include <ATen/ops/empty.h>

#include "hcnn/nn/predict.hpp"
#include "hcnn/train/balance.hpp"

namespace hcnn {

std::vector<Sample> TrainingData::samples_of(std::span<const std::int32_t> records) const {
  std::vector<Sample> samples;
  samples.reserve(records.size());
  for (const std::int32_t record : records) {
    const Range range = windows.of(record);
    for (std::int64_t window = range.begin; window < range.end; ++window)
      samples.push_back({window, dataset.labels[record]});
  }
  return samples;
}

std::vector<std::int32_t> TrainingData::labels_of(std::span<const std::int32_t> records) const {
  std::vector<std::int32_t> labels;
  for (const std::int32_t record : records) labels.push_back(dataset.labels[record]);
  return labels;
}

at::Tensor windows_of(std::span<const Sample> samples, at::Device device) {
  const at::Tensor windows = at::empty({std::ssize(samples)}, at::kLong);
  std::ranges::transform(samples, windows.data_ptr<std::int64_t>(), &Sample::window);
  return windows.to(device);
}

Probabilities RecordLogits::probabilities(double temperature) const {
  return nn::mean_by_record(of_windows.div(temperature), first_window);
}

RecordLogits record_logits(const nn::Network& network, const TrainingData& data,
                           std::span<const std::int32_t> records, Communicator& group) {
  const at::Tensor windows = windows_of(data.samples_of(records), network.device().where);
  std::vector<std::int64_t> first_window{0};
  for (const std::int32_t record : records)
    first_window.push_back(first_window.back() + data.windows.of(record).size());

  const Range mine = share_of(windows.size(0), group.rank(), group.size());
  const at::Tensor share =
      nn::window_logits(network, data.images, windows.slice(0, mine.begin, mine.end));
  const at::Tensor all = share.new_zeros({windows.size(0), share.size(1)});
  all.slice(0, mine.begin, mine.end).copy_(share);
  nn::sum_over(group, all);
  group.wait();
  return {all.cpu(), std::move(first_window)};
}

std::vector<float> loss_weights(std::span<const Sample> samples, std::size_t classes,
                                bool balanced) {
  if (!balanced) return {};
  std::vector<std::int32_t> labels(samples.size());
  std::ranges::transform(samples, labels.begin(), &Sample::label);
  return balancing_weights(labels, classes);
}

}  // namespace hcnn
