// Winograd's transforms of a tile's own pixels along one axis. Roots come in pairs p and -p, which
// share their even terms and, but for the sign, their odd ones.
#if defined(HCNN_KERNELS_WINOGRAD_AXIS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HCNN_KERNELS_WINOGRAD_AXIS_INL
#undef HCNN_KERNELS_WINOGRAD_AXIS_INL
#else
#define HCNN_KERNELS_WINOGRAD_AXIS_INL
#endif

#include "kernels/vectors-inl.hpp"
#include "kernels/winograd_tiles.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {

// Output i is the sum of p^i times the value at p.
template <int Tile, int Points>
struct PointsToOutput {
  static constexpr int kFrom = Points;
  static constexpr int kTo = Tile;

  HWY_INLINE static void apply(const Vector* points, Vector* y) {
    y[1] = y[Tile - 1] = hn::Sub(points[1], points[2]);  // the first pair is 1 and -1
    y[2] = hn::Add(points[1], points[2]);
    y[0] = hn::Add(y[2], points[0]);
    y[Tile - 1] = hn::Add(y[Tile - 1], points[Points - 1]);
    for (int root = 3; root < Points - 1; root += 2) {
      const auto p = static_cast<float>(winograd::kRoots[root]);
      const Vector even = hn::Add(points[root], points[root + 1]);
      const Vector odd = hn::Sub(points[root], points[root + 1]);
      y[0] = hn::Add(even, y[0]);
      y[1] = hn::MulAdd(splat(p), odd, y[1]);
      y[2] = hn::MulAdd(splat(p * p), even, y[2]);
      if constexpr (Tile == 4) y[3] = hn::MulAdd(splat(p * p * p), odd, y[3]);
    }
  }
};

template <int Tile, int Points>
struct GradientToPoints {
  static constexpr int kFrom = Tile;
  static constexpr int kTo = Points;

  HWY_INLINE static void apply(const Vector* y, Vector* points) {
    points[0] = y[0];
    points[Points - 1] = y[Tile - 1];
    for (int root = 1; root < Points - 1; root += 2) {
      const auto p = static_cast<float>(winograd::kRoots[root]);
      const Vector even = hn::MulAdd(splat(p * p), y[2], y[0]);
      const Vector odd = Tile == 4 ? hn::MulAdd(splat(p * p), y[Tile - 1], y[1]) : y[1];
      points[root] = hn::MulAdd(splat(p), odd, even);
      points[root + 1] = hn::NegMulAdd(splat(p), odd, even);
    }
  }
};

}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
