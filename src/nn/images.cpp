#include "hcnn/nn/images.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include "hcnn/base/parallel.hpp"

namespace hcnn::nn {

using at::Tensor;

Tensor image_view(std::span<const Pixel> pixels, const Encoding& encoding) {
  const Encoder encoder(encoding);
  return at::from_blob(const_cast<Pixel*>(pixels.data()),
                       {std::ssize(pixels) / encoder.pixels(), encoder.height(), encoder.width()},
                       at::kShort);
}

Images resident_images(Tensor all) {
  return [all = std::move(all)](const Tensor& windows) { return all.index_select(0, windows); };
}

Images encoded_images(std::int64_t count, std::function<std::string_view(std::int64_t)> window,
                      const Encoding& encoding, at::Device device) {
  const Encoder encoder(encoding);
  Images on_host = [encoder, window = std::move(window)](const Tensor& windows) {
    const std::int64_t size = windows.size(0);
    Tensor images = at::empty({size, encoder.height(), encoder.width()}, at::kShort);
    const auto numbers = windows.accessor<std::int64_t, 1>();
    auto* const pixels = images.data_ptr<Pixel>();
    parallel_parts(size, parts_for(images.numel(), 1 << 13), [&](int /*part*/, Range rows) {
      for (std::int64_t row = rows.begin; row < rows.end; ++row)
        encoder.encode(window(numbers[row]), pixels + row * encoder.pixels());
    });
    return images;
  };
  if (device.is_cpu()) return on_host;
  const Tensor all =
      at::empty({count, encoder.height(), encoder.width()}, at::dtype(at::kShort).device(device));
  const std::int64_t at_once = divide_up(1 << 24, encoder.pixels());
  for (std::int64_t first = 0; first < count; first += at_once) {
    const std::int64_t end = std::min(first + at_once, count);
    all.slice(0, first, end).copy_(on_host(at::arange(first, end, at::kLong)));
  }
  return resident_images(all);
}

}  // namespace hcnn::nn
