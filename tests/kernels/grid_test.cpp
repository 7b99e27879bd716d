// Runs the CUDA kernels' own code on the CPU, and holds it to the CPU kernels. Shared memory and
// outputs start as NaN, and threads run in two orders that must give the same bits, which a missing
// barrier or two writers to one place would break.
#include <gtest/gtest.h>

#include <cstring>
#include <deque>

#include "kernels/grid/norm.hpp"
#include "kernels/grid/pointwise.hpp"
#include "kernels/grid/sparse_conv.hpp"
#include "support/dna.hpp"

namespace hcnn::kernels::grid {
namespace {

using Floats = std::vector<float>;

struct LoopGrid {
  struct Block {
    std::int64_t index;
    bool backwards;

    template <class Work>
    void each(const Work& work) const {
      for (int i = 0; i < kThreads; ++i) work(backwards ? kThreads - 1 - i : i);
    }
  };

  template <class Kernel>
  void launch(std::int64_t blocks, const Kernel& kernel) const {
    static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(typename Kernel::Shared) <= 49152);
    ASSERT_GT(blocks, 0);
    for (std::int64_t i = 0; i < blocks; ++i) {
      typename Kernel::Shared shared;
      std::memset(static_cast<void*>(&shared), 0xff, sizeof shared);
      kernel.run(Block{backwards ? blocks - 1 - i : i, backwards}, shared);
    }
  }

  template <class T>
  T* workspace(std::int64_t count) const {
    return reinterpret_cast<T*>(
        workspaces.emplace_back(count * sizeof(T) / sizeof(float), NAN).data());
  }

  bool backwards;
  mutable std::deque<Floats> workspaces;
};

// `run` takes a device and returns its arrays. Unqualified calls find the kernels of either kind.
template <class Run>
void expect_same_as_cpu(const Run& run) {
  const std::vector<Floats> expected = run(Cpu{});
  const std::vector<Floats> actual = run(LoopGrid{.backwards = false});
  EXPECT_TRUE(run(LoopGrid{.backwards = true}) == actual);
  for (std::size_t array = 0; array < expected.size(); ++array) {
    double error = 0;
    double norm = 0;
    for (std::size_t i = 0; i < expected[array].size(); ++i) {
      error += std::pow(actual[array][i] - expected[array][i], 2);
      norm += std::pow(expected[array][i], 2);
    }
    EXPECT_LE(std::sqrt(error), 2e-5 * std::sqrt(norm)) << "array " << array;
  }
}

class Grid : public testing::Test {
 protected:
  Floats normal(std::int64_t count) {
    Floats values(count);
    for (float& value : values) value = static_cast<float>(random.normal());
    return values;
  }

  Random random = test::seeded(3);
};

TEST_F(Grid, GatherAndScatter) {
  // The last three take several tiles in one part, several parts, and a tile of one k-mer.
  for (const ConvShape shape : {ConvShape{2, 16, 32, 256, 64, 7, 7},
                                {3, 5, 3, 4, 5, 8, 2},
                                {1, 1, 1, 16, 4, 7, 7},
                                {2, 1, 497, 16, 12, 1, 49},
                                {70, 9, 15, 1024, 4, 2, 3},
                                {160, 9, 15, 256, 8, 3, 3},
                                {9, 16, 32, 1, 3, 3, 3}}) {
    SCOPED_TRACE(shape.batch);
    std::vector<Pixel> image(shape.batch * shape.pixels());
    for (Pixel& pixel : image)
      pixel = static_cast<Pixel>(shape.in == 1 ? 0 : random.below(shape.in + 1));
    const Floats weights = normal(shape.weights());
    const Floats gradient = normal(std::ssize(image) * shape.out);
    expect_same_as_cpu([&](const auto& device) {
      std::vector out{Floats(gradient.size(), NAN), Floats(weights.size(), NAN)};
      gather(device, shape, image.data(), weights.data(), out[0].data());
      scatter(device, shape, image.data(), gradient.data(), out[1].data());
      return out;
    });
  }
}

TEST_F(Grid, BatchNorm) {
  int trial = 0;
  for (const int channels : {1, 4, 7, 32, 64, 100, 301, 1028}) {
    for (const std::int64_t pixels : {2, channels == 64 ? 20'000 : 129}) {
      SCOPED_TRACE(testing::Message() << channels << " channels, " << pixels << " pixels");
      const std::int64_t live = 4 + ++trial % 2;
      const std::int64_t size = 5 * pixels * channels;
      const Floats x = normal(size), residual = normal(size), gradient = normal(size);
      const Floats weight = normal(channels), bias = normal(channels);
      const bool adds = trial % 3 != 0;
      expect_same_as_cpu([&](const auto& device) {
        std::vector out(4, Floats(size, NAN));
        out.resize(8, Floats(channels, 1));
        const Norm norm{5,
                        pixels,
                        channels,
                        static_cast<Activation>(trial % 5 % 4),
                        &live,
                        weight.data(),
                        bias.data(),
                        out[4].data(),
                        out[5].data()};
        std::vector<double> sums(2 * channels + 1, NAN), gradient_sums(sums);
        const NormForward forward{x.data(), adds ? residual.data() : nullptr, sums.data(),
                                  out[0].data()};
        norm_sums(device, norm, forward);
        norm_apply(device, norm, forward);
        norm_apply(device, norm, {.x = x.data(), .y = out[1].data()});
        const NormBackward backward{x.data(),
                                    forward.y,
                                    gradient.data(),
                                    sums.data(),
                                    gradient_sums.data(),
                                    out[6].data(),
                                    out[7].data(),
                                    out[2].data(),
                                    adds ? out[3].data() : nullptr};
        norm_gradient_sums(device, norm, backward);
        norm_gradient_apply(device, norm, backward);
        if (!adds) out[3].clear();
        return out;
      });
    }
  }
}

TEST_F(Grid, PoolAndDropout) {
  for (const PoolShape shape :
       {PoolShape{3, 16, 32, 64, 2, 2}, {2, 5, 7, 3, 2, 3}, {4, 1, 13, 8, 1, 4}}) {
    const Floats x = normal(shape.batch * shape.height * shape.width * shape.channels);
    const std::vector<std::int64_t> keys{5, 77, 123'456'789, 4'000'000'000};
    expect_same_as_cpu([&](const auto& device) {
      std::vector out(2, Floats(x.size(), NAN));
      out.emplace_back(shape.batch * shape.out_height() * shape.out_width() * shape.channels, NAN);
      pool(device, shape, x.data(), out[2].data());
      pool_gradient(device, shape, out[2].data(), out[0].data());
      drop_out(device, {shape.batch, std::ssize(x) / shape.batch, keys.data(), 1, 0.5}, x.data(),
               out[1].data());
      return out;
    });
  }
}

}  // namespace
}  // namespace hcnn::kernels::grid
