// Holds views made from images to the images of the changed bases.
#include "hcnn/nn/views.hpp"

#include <ATen/ops/tensor.h>

#include "hcnn/nn/images.hpp"
#include "support/dna.hpp"
#include "support/gpu.hpp"

namespace hcnn::test {
namespace {

class Views : public OnEachDevice {};

at::Tensor image_of(const std::string& bases, const Encoding& encoding) {
  const Encoder encoder(encoding);
  std::vector<Pixel> pixels(encoder.pixels());
  encoder.encode(bases, pixels.data());
  return nn::image_view(pixels, encoding).clone();
}

TEST_P(Views, AreTheImagesOfTheTurnedAndShiftedBases) {
  Random random = seeded(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Encoding encoding{1 + trial % 6, static_cast<Curve>(trial % 5),
                            20 + static_cast<int>(random.below(80))};
    const int size = encoding.length - (trial % 4 == 0 ? 5 : 0);
    std::string bases = random_dna(random, size);
    bases[size / 2] = 'N';
    const auto turn = static_cast<std::int64_t>(random.below(2));
    const std::int64_t shift = static_cast<std::int64_t>(random.below(21)) - 10;

    const std::int64_t by = shift * (size - encoding.k + 1) / encoding.kmers();
    const std::string padding(10, 'N');
    std::string moved = padding;
    moved.append(turn == 1 ? reverse_complement(bases) : bases).append(padding);
    const at::Tensor expected = image_of(moved.substr(10 - by, size), encoding);
    const at::Device where = device().where;
    for (const nn::Form form : {nn::Form::plain, nn::Form::tuned}) {
      const at::Tensor view = nn::Views(encoding, where)
                                  .of(form, image_of(bases, encoding).to(where),
                                      at::tensor(turn).to(where), at::tensor(shift).to(where));
      EXPECT_TRUE(view.cpu().equal(expected)) << trial;
    }
  }
}

HCNN_ON_EACH_DEVICE(Views);

}  // namespace
}  // namespace hcnn::test
