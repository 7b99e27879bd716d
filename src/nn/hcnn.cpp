// HCNN, the network of the paper's Table 1, and seq-HCNN, in which each square becomes a row.
#include <array>

#include "nn/layers.hpp"
#include "nn/models.hpp"

namespace hcnn::nn {
namespace {

constexpr int kLinkChannels = 4;
constexpr int kBlockChannels = 32;

// Declares layers in order, and tracks the size of the image that they have reached.
class Builder {
 public:
  Builder(const Spec& spec, Parameters& parameters) : spec_(&spec), parameters_(&parameters) {
    const Encoder encoder(spec.encoding);
    size_ = {encoder.height(), encoder.width()};
  }

  [[nodiscard]] int pixels() const { return size_.height * size_.width; }

  [[nodiscard]] Extent square(int side) const {
    return spec_->model == Model::seq_hcnn ? Extent{1, side * side} : Extent{side, side};
  }

  Layer conv(const std::string& name, int side, int in, int out) {
    return conv_layer(*parameters_, name, square(side), in, out);
  }

  NormLayer norm(const std::string& name, int channels) {
    return {*parameters_, name, channels, spec_->architecture.activation};
  }

  Layer first_conv() {
    const Architecture& shape = spec_->architecture;
    const Tensor& weight = declare_sparse_conv(*parameters_, "conv1", square(shape.conv1_kernel),
                                               spec_->encoding.channels(), shape.conv1_channels);
    const NormLayer after = norm("norm1", shape.conv1_channels);
    return [&weight, after](const Pass& pass, const Tensor& image) {
      return normed_sparse_conv(pass, image, weight, after.tensors());
    };
  }

  Layer pool() { return pool_layer(shrink(), spec_->architecture.pooling); }

  Layer pooled_norm(const std::string& name, int channels) {
    return [before = norm(name, channels), cells = shrink(), shape = spec_->architecture](
               const Pass& pass, const Tensor& x) {
      return pooled_batch_norm(pass, x, before.tensors(), shape.activation, cells, shape.pooling);
    };
  }

  // The paper's computational block: two residual blocks and the input, summed.
  Layer block(const std::string& name, int in, std::array<int, 4> sides) {
    const Layer first = residual(name + ".residual1", in, sides[0], sides[1]);
    const Layer second = residual(name + ".residual2", in, sides[2], sides[3]);
    const Layer skip = shortcut(name, in);
    const NormLayer last = norm(name + ".norm", kBlockChannels);
    return [=](const Pass& pass, const Tensor& x) {
      const Tensor one = first(pass, x);
      const Tensor both = one.add(second(pass, x));
      return last(pass, both.add_(skip(pass, x)));
    };
  }

 private:
  // Returns a pool's cells.
  Extent shrink() {
    const Extent cells = square(2);
    size_ = {divide_up(size_.height, cells.height), divide_up(size_.width, cells.width)};
    return cells;
  }
  Layer shortcut(const std::string& name, int in) {
    return in == kBlockChannels ? chain({}) : conv(name + ".shortcut", 1, in, kBlockChannels);
  }

  Layer residual(const std::string& name, int in, int first_side, int second_side) {
    const Layer body = chain({conv(name + ".conv1", first_side, in, kLinkChannels),
                              norm(name + ".norm1", kLinkChannels),
                              conv(name + ".conv2", second_side, kLinkChannels, kBlockChannels)});
    const NormLayer last = norm(name + ".norm2", kBlockChannels);
    const Layer skip = shortcut(name, in);
    return [=](const Pass& pass, const Tensor& x) {
      const Tensor y = body(pass, x);
      return last(pass, y, skip(pass, x));
    };
  }

  const Spec* spec_;
  Parameters* parameters_;
  Extent size_;
};

}  // namespace

Layer build_hcnn(const Spec& spec, Parameters& parameters) {
  const Architecture& shape = spec.architecture;
  Builder add(spec, parameters);
  return chain({
      add.first_conv(),
      add.conv("conv2", shape.conv2_kernel, shape.conv1_channels, shape.conv2_channels),
      add.pooled_norm("norm2", shape.conv2_channels),
      add.block("block1", shape.conv2_channels, {8, 4, 4, 3}),
      add.block("block2", kBlockChannels, {3, 3, 3, 3}),
      add.pool(),
      add.block("block3", kBlockChannels, {2, 4, 4, 3}),
      add.block("block4", kBlockChannels, {2, 2, 2, 2}),
      add.block("block5", kBlockChannels, {3, 2, 2, 3}),
      add.pool(),
      add.pooled_norm("norm3", kBlockChannels),
      flatten_layer(),
      linear_layer(parameters, "linear1", add.pixels() * kBlockChannels, 100),
      activation_layer(shape.activation),
      dropout_layer(shape.dropout, 1),
      linear_layer(parameters, "linear2", 100, 50),
      activation_layer(shape.activation),
      dropout_layer(shape.dropout, 2),
      linear_layer(parameters, "linear3", 50, static_cast<int>(spec.classes.size())),
  });
}

}  // namespace hcnn::nn
