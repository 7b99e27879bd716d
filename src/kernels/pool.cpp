#include "hcnn/kernels/pool.hpp"

#include "kernels/pool_range.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pool.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

// Both directions walk the same cells: forward they are read, and backward written.
template <bool Forward>
HWY_INLINE void walk_pools(const PoolShape shape, Range images, const float* from, float* to) {
  const std::int64_t channels = shape.channels;
  std::int64_t pooled = images.begin * shape.out_height() * shape.out_width() * channels;
  for (std::int64_t n = images.begin; n < images.end; ++n) {
    for (int top = 0; top < shape.height; top += shape.pool_height) {
      const std::int64_t rows = shape.rows_from(top);
      for (int left = 0; left < shape.width; left += shape.pool_width, pooled += channels) {
        const std::int64_t columns = shape.columns_from(left);
        const std::int64_t corner = ((n * shape.height + top) * shape.width + left) * channels;
        const Vector share = splat(shape.cell_share(top, left));
        for (std::int64_t c = 0; c < channels; c += kLanes) {
          // NOLINTNEXTLINE(misc-const-correctness): it is constant only backward
          Vector value = Forward ? splat(0) : hn::Mul(load(from + pooled + c, channels - c), share);
          for (std::int64_t row = 0; row < rows; ++row) {
            for (std::int64_t column = 0; column < columns; ++column) {
              const std::int64_t cell = corner + (row * shape.width + column) * channels + c;
              if constexpr (Forward) {
                value = hn::Add(value, load(from + cell, channels - c));
              } else {
                store(value, to + cell, channels - c);
              }
            }
          }
          if constexpr (Forward) store(hn::Mul(value, share), to + pooled + c, channels - c);
        }
      }
    }
  }
}

void pool_images(const PoolShape& shape, Range images, const float* input, float* output) {
  walk_pools<true>(shape, images, input, output);
}

void unpool_images(const PoolShape& shape, Range images, const float* pooled, float* spread) {
  walk_pools<false>(shape, images, pooled, spread);
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {

HWY_EXPORT(pool_images);
HWY_EXPORT(unpool_images);

void pool_range(const PoolShape& shape, Range images, const float* input, float* output) {
  HWY_DYNAMIC_DISPATCH(pool_images)(shape, images, input, output);
}

void unpool_range(const PoolShape& shape, Range images, const float* pooled, float* spread) {
  HWY_DYNAMIC_DISPATCH(unpool_images)(shape, images, pooled, spread);
}

void pool(Cpu /*cpu*/, const PoolShape& shape, const float* input, float* output) {
  parallel_parts(shape.batch, parts_for(shape.batch),
                 [&](int /*part*/, Range images) { pool_range(shape, images, input, output); });
}

void pool_gradient(Cpu /*cpu*/, const PoolShape& shape, const float* output_gradient,
                   float* input_gradient) {
  parallel_parts(shape.batch, parts_for(shape.batch), [&](int /*part*/, Range images) {
    unpool_range(shape, images, output_gradient, input_gradient);
  });
}

}  // namespace hcnn::kernels
#endif
