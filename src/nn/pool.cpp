#include "hcnn/kernels/pool.hpp"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/max_pool2d.h>

#include "hcnn/nn/ops.hpp"
#include "nn/dispatch.hpp"
#include "nn/gradient.hpp"

namespace hcnn::nn {

Tensor pool(const Pass& pass, const Tensor& x, Extent size, Pooling pooling) {
  const kernels::PoolShape shape = pool_shape(x, size);
  const std::array<std::int64_t, 2> cells{shape.pool_height, shape.pool_width};
  if (pooling == Pooling::max)
    return channels_last(
        at::max_pool2d(channels_first(x), cells, cells, {0, 0}, {1, 1}, /*ceil_mode=*/true));
  if (pass.form == Form::plain) {
    return channels_last(at::avg_pool2d(channels_first(x), cells, cells, {0, 0}, /*ceil_mode=*/true,
                                        /*count_include_pad=*/false));
  }
  const Tensor y =
      x.new_empty({shape.batch, shape.out_height(), shape.out_width(), shape.channels});
  on_device_of(x, [&](auto device) {
    kernels::pool(device, shape, pointer_to(x.contiguous()), pointer_to(y));
  });
  return with_gradient(y, {x}, [shape](const Tensor& y_gradient) {
    const Tensor gradient =
        y_gradient.new_empty({shape.batch, shape.height, shape.width, shape.channels});
    on_device_of(gradient, [&](auto device) {
      kernels::pool_gradient(device, shape, pointer_to(y_gradient), pointer_to(gradient));
    });
    return std::vector{gradient};
  });
}

}  // namespace hcnn::nn
