// Other views of windows, made from their images: the other strand, and shifts.
#pragma once

#include <ATen/core/Tensor.h>

#include "hcnn/nn/ops.hpp"
#include "hcnn/sequence/encoding.hpp"

namespace hcnn::nn {

class Views {
 public:
  Views(const Encoding& encoding, at::Device device);

  // `turns` and `shifts` are int64 [batch]. A window ends at its last k-mer. It is read from the
  // other strand if its turn is 1, and then moved to the right by its shift, which is scaled down
  // if the window is short. What leaves its span is lost, and what is left bare is empty.
  [[nodiscard]] Tensor of(Form form, const Tensor& images, const Tensor& turns,
                          const Tensor& shifts) const;

  [[nodiscard]] Tensor other_strand(Form form, const Tensor& images) const;

 private:
  [[nodiscard]] Tensor plain(const Tensor& images, const Tensor& turns, const Tensor& shifts) const;

  Pixel empty_;
  Tensor pixel_of_kmer_;  // int64 [kmers]
  Tensor readings_;       // int16 [2, empty + 1]: each pixel as it is, and on the other strand
};

}  // namespace hcnn::nn
