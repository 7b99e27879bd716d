// Where a network gets the images of windows.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <functional>
#include <span>

#include "hcnn/sequence/encoding.hpp"

namespace hcnn::nn {

// From windows' numbers to their images, int16 [windows, height, width]. Both lie on one device.
using Images = std::function<at::Tensor(const at::Tensor& windows)>;

// `pixels` as int16 [windows, height, width], not copied.
at::Tensor image_view(std::span<const Pixel> pixels, const Encoding& encoding);

// The rows of `all`.
Images resident_images(at::Tensor all);

// The images of `count` windows whose bases are window(i). The CPU encodes each batch when it is
// asked for, and a GPU holds them all.
Images encoded_images(std::int64_t count, std::function<std::string_view(std::int64_t)> window,
                      const Encoding& encoding, at::Device device);

}  // namespace hcnn::nn
