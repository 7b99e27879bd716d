// Our own network: motifs found along the bases and pooled, then residual dilated convolutions.
#include <ATen/ops/cat.h>

#include <algorithm>

#include "nn/layers.hpp"
#include "nn/models.hpp"

namespace hcnn::nn {
namespace {

Layer motif_layer(Parameters& parameters, int in, int channels, int cells) {
  constexpr int kTaps = 9;
  const Tensor& weight = declare_uniform(parameters, "conv1.weight", {1, kTaps, in, channels},
                                         4 * kTaps, Kind::decayed);
  const NormLayer norm(parameters, "norm1", channels, Activation::relu);
  return [&weight, norm, cells](const Pass& pass, const Tensor& image) {
    return norm(pass, max_sparse_conv(pass, image, weight, 1, cells));
  };
}

Layer block(Parameters& parameters, int index, int channels) {
  constexpr int kTaps = 3;
  constexpr int kDilations = 5;  // 1 to 16, and then again
  const std::string name = "block" + std::to_string(index + 1);
  const Tensor& weight =
      declare_uniform(parameters, name + ".conv.weight", {channels, 1, kTaps, channels},
                      kTaps * channels, Kind::decayed);
  const NormLayer norm(parameters, name + ".norm", channels, Activation::relu);
  return [&weight, norm, dilation = 1 << index % kDilations](const Pass& pass, const Tensor& x) {
    return residual_conv(pass, x, weight, dilation, norm.tensors());
  };
}

// The mean of each bin says where things lie, and the largest value that one is there at all.
Layer summary_layer(int bin) {
  return [bin](const Pass& pass, const Tensor& x) {
    return at::cat(
        {pool(pass, x, {1, bin}).flatten(1), pool(pass, x, {1, INT_MAX}, Pooling::max).flatten(1)},
        1);
  };
}

}  // namespace

Layer build_dilated(const Spec& spec, Parameters& parameters) {
  constexpr int kMostCells = 8;
  constexpr int kUsualPositions = 64;
  const Architecture& shape = spec.architecture;
  const int kmers = spec.encoding.kmers();
  const int cells = std::min(kMostCells, divide_up(kmers, std::max(kUsualPositions, shape.bins)));
  const int positions = divide_up(kmers, cells);
  const int bin = divide_up(positions, shape.bins);

  std::vector<Layer> blocks(shape.blocks);
  const Layer motifs = motif_layer(parameters, spec.encoding.channels(), shape.channels, cells);
  for (int i = 0; i < shape.blocks; ++i) blocks[i] = block(parameters, i, shape.channels);
  return chain({motifs, chain(blocks), summary_layer(bin), dropout_layer(shape.dropout, 1),
                linear_layer(parameters, "linear", (divide_up(positions, bin) + 1) * shape.channels,
                             static_cast<int>(spec.classes.size()), Kind::decayed)});
}

}  // namespace hcnn::nn
