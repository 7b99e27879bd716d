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

Layer blocks_layer(Parameters& parameters, int count, int channels) {
  constexpr int kTaps = 3;
  constexpr int kDilations = 5;  // 1 to 16, and then again
  std::vector<std::pair<const Tensor*, NormLayer>> declared;
  for (int i = 1; i <= count; ++i) {
    const std::string name = "block" + std::to_string(i);
    const Tensor& weight =
        declare_uniform(parameters, name + ".conv.weight", {channels, 1, kTaps, channels},
                        kTaps * channels, Kind::decayed);
    declared.emplace_back(&weight,
                          NormLayer(parameters, name + ".norm", channels, Activation::relu));
  }
  return [declared](const Pass& pass, const Tensor& x) {
    std::vector<ResidualConv> blocks;
    blocks.reserve(declared.size());
    for (const auto& [weight, norm] : declared)
      blocks.push_back({*weight, 1 << blocks.size() % kDilations, norm.tensors()});
    return residual_convs(pass, x, blocks);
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

  const Layer motifs = motif_layer(parameters, spec.encoding.channels(), shape.channels, cells);
  const Layer blocks = blocks_layer(parameters, shape.blocks, shape.channels);
  return chain({motifs, blocks, summary_layer(bin), dropout_layer(shape.dropout, 1),
                linear_layer(parameters, "linear", (divide_up(positions, bin) + 1) * shape.channels,
                             static_cast<int>(spec.classes.size()), Kind::decayed)});
}

}  // namespace hcnn::nn
