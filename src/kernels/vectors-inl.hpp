// The vector type of the instruction set being compiled. Highway includes this once for each.
#if defined(HCNN_KERNELS_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HCNN_KERNELS_VECTORS_INL
#undef HCNN_KERNELS_VECTORS_INL
#else
#define HCNN_KERNELS_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <numbers>

#include "hcnn/kernels/conv.hpp"
#include "kernels/fetch.hpp"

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

// ReLU. NaN stays NaN.
HWY_INLINE Vector rectify(Vector x) { return hn::IfThenZeroElse(hn::Lt(x, splat(0)), x); }

inline constexpr float kLargestExponent = 80;

// e^x to 3 parts in 10^7 near 0, for x within kLargestExponent of 0: 2^n times a polynomial in the
// rest. Highway's own takes twice the work, for ranges that activations have no use for.
HWY_INLINE Vector exponential(Vector x) {
  const hn::RebindToSigned<Tag> integers;
  constexpr float kRounder = 12582912;  // 1.5 * 2^23: a sum with it has n in its lowest bits
  const Vector shifted = hn::MulAdd(x, splat(std::numbers::log2e_v<float>), splat(kRounder));
  const Vector rest =
      hn::NegMulAdd(hn::Sub(shifted, splat(kRounder)), splat(std::numbers::ln2_v<float>), x);
  Vector sum = splat(1.0F / 720);
  for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
    sum = hn::MulAdd(sum, rest, splat(term));
  const auto power =
      hn::Add(hn::ShiftLeft<23>(hn::BitCast(integers, shifted)), hn::BitCast(integers, splat(1)));
  return hn::Mul(sum, hn::BitCast(kTag, power));
}

}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
