#include "hcnn/nn/views.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/full_like.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>

#include <numeric>

#include "hcnn/base/parallel.hpp"
#include "nn/dispatch.hpp"

namespace hcnn::nn {

Views::Views(const Encoding& encoding, at::Device device)
    : empty_(static_cast<Pixel>(encoding.channels())),
      pixel_of_kmer_(at::tensor(encoding.layout().pixel).to(device, at::kLong)) {
  std::vector<Pixel> readings(std::size_t{2} * (empty_ + 1), empty_);
  std::iota(readings.begin(), readings.begin() + empty_, 0);
  for (int kmer = 0; kmer < empty_; ++kmer) {
    int turned = 0;
    for (int i = 0; i < encoding.k; ++i) turned = turned << 2 | (~kmer >> 2 * i & 3);
    readings[empty_ + 1 + kmer] = static_cast<Pixel>(turned);
  }
  readings_ = at::tensor(readings).to(device).view({2, -1});
}

Tensor Views::plain(const Tensor& images, const Tensor& turns, const Tensor& shifts) const {
  const std::int64_t kmers = pixel_of_kmer_.size(0);
  const Tensor list = images.flatten(1).index_select(1, pixel_of_kmer_).to(at::kLong);
  const Tensor place = at::arange(kmers, list.options());
  const Tensor count = ((list != empty_) * (place + 1)).amax(1, /*keepdim=*/true);
  const Tensor from = place - (shifts.unsqueeze(1) * count).div(kmers, "trunc");
  const Tensor turned = turns.unsqueeze(1);
  const Tensor source = at::where(turned == 1, count - 1 - from, from).clamp(0, kmers - 1);
  const Tensor moved = readings_.take(list.gather(1, source) + turned * (empty_ + 1))
                           .masked_fill((from < 0) | (from >= count) | (place >= count), empty_);
  return at::full_like(images.flatten(1), empty_)
      .scatter_(1, pixel_of_kmer_.expand_as(moved), moved)
      .view(images.sizes());
}

Tensor Views::of(Form form, const Tensor& images, const Tensor& turns, const Tensor& shifts) const {
  if (form == Form::plain || !images.is_cpu()) return plain(images, turns, shifts);
  const Tensor input = images.contiguous();
  Tensor output = input.new_full(input.sizes(), empty_);
  const std::int64_t kmers = pixel_of_kmer_.size(0);
  const std::int64_t pixels = input.size(1) * input.size(2);
  const auto* const pixel = pointer_to<std::int64_t>(pixel_of_kmer_);
  const auto turn = turns.accessor<std::int64_t, 1>();
  const auto shift = shifts.accessor<std::int64_t, 1>();
  parallel_parts(input.size(0), parts_for(input.numel(), 1 << 14), [&](int /*part*/, Range rows) {
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      const Pixel* const from = pointer_to<Pixel>(input) + row * pixels;
      Pixel* const to = pointer_to<Pixel>(output) + row * pixels;
      const bool turned = turn[row] == 1;
      const Pixel* const reading = pointer_to<Pixel>(readings_) + (turned ? empty_ + 1 : 0);
      std::int64_t count = kmers;
      while (count > 0 && from[pixel[count - 1]] == empty_) --count;
      const std::int64_t by = shift[row] * count / kmers;
      for (std::int64_t i = std::max<std::int64_t>(0, by); i < std::min(count, count + by); ++i)
        to[pixel[i]] = reading[from[pixel[turned ? count - 1 - i + by : i - by]]];
    }
  });
  return output;
}

Tensor Views::other_strand(Form form, const Tensor& images) const {
  return of(form, images, pixel_of_kmer_.new_ones({images.size(0)}),
            pixel_of_kmer_.new_zeros({images.size(0)}));
}

}  // namespace hcnn::nn
