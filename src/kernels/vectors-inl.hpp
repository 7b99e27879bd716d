// The vector type of the instruction set being compiled. Highway includes this once for each.
#if defined(HCNN_KERNELS_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HCNN_KERNELS_VECTORS_INL
#undef HCNN_KERNELS_VECTORS_INL
#else
#define HCNN_KERNELS_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "hcnn/kernels/conv.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kChannelBlock>;
using Vector = hn::Vec<Tag>;
inline constexpr Tag kTag;
inline constexpr std::int64_t kLanes = hn::MaxLanes(kTag);

HWY_INLINE Vector load(const float* from) { return hn::LoadU(kTag, from); }
HWY_INLINE void store(Vector vector, float* to) { hn::StoreU(vector, kTag, to); }
HWY_INLINE Vector splat(float value) { return hn::Set(kTag, value); }

// These touch only the `left` floats that remain of an array, if a vector has more.
HWY_INLINE Vector load(const float* from, std::int64_t left) {
  return HWY_LIKELY(left >= kLanes) ? load(from) : hn::LoadN(kTag, from, left);
}

HWY_INLINE void store(Vector vector, float* to, std::int64_t left) {
  if (HWY_LIKELY(left >= kLanes)) {
    store(vector, to);
  } else {
    hn::StoreN(vector, kTag, to, left);
  }
}

}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
