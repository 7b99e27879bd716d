// The operations that need no kernel of ours.
#include "hcnn/nn/ops.hpp"

namespace hcnn::nn {

Tensor count_values(const Tensor& lists, int values) {
  const Tensor counts = lists.new_zeros({lists.size(0), values}, lists.options().dtype(at::kFloat));
  return counts.scatter_add_(1, lists.to(at::kLong), counts.new_ones({1, 1}).expand(lists.sizes()));
}

void sum_over(Communicator& group, const Tensor& values) {
  if (group.size() == 1) return;
  if (values.scalar_type() == at::kDouble) {
    group.sum(std::span(values.data_ptr<double>(), values.numel()));
  } else {
    group.sum(std::span(values.data_ptr<float>(), values.numel()));
  }
}

}  // namespace hcnn::nn
