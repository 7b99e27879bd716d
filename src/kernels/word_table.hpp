// The weights of a convolution of one-hot rows, laid out for looking up. Single bases are looked up
// three at a time, as words whose rows hold the sum over three taps.
#pragma once

#include "hcnn/base/parallel.hpp"
#include "hcnn/kernels/conv.hpp"

namespace hcnn::kernels {

// It is [words][taps][row_size]. A word's digits, lowest first, are pixels.
struct WordTable {
  static constexpr std::int64_t kChannels = 32;  // looked up at once
  explicit WordTable(const PooledConv& pooled)
      : shape(pooled.shape),
        letters(shape.in == 4 ? 3 : 1),
        words(letters == 3 ? 5 * 5 * 5 : shape.in + 1),
        taps(divide_up(shape.kernel_width, letters)),
        row_size(divide_up(shape.out, kChannels) * kChannels),
        word_step(taps * row_size) {}

  [[nodiscard]] std::int64_t size() const { return words * word_step; }

  // The row for a tap, given where the words that begin at each pixel lie.
  [[nodiscard]] std::int64_t place(const int* rows, std::int64_t tap) const {
    return rows[tap * letters] + tap * row_size;
  }

  // Calls visit(place in the weights, place in the table) for each term of each row. Words of one
  // letter share no weights, and are dealt to threads.
  template <class Visit>
  void for_each_term(const Visit& visit) const {
    parallel_parts(words, letters == 1 ? parts_for(words, 64) : 1, [&](int /*part*/, Range some) {
      for (std::int64_t word = some.begin; word < some.end; ++word) {
        for (std::int64_t letter = 0, rest = word; letter < letters;
             ++letter, rest /= shape.in + 1) {
          const std::int64_t pixel = rest % (shape.in + 1);
          std::int64_t row = word * word_step;
          for (std::int64_t tap = letter; pixel < shape.in && tap < shape.kernel_width;
               tap += letters, row += row_size)
            visit(shape.weight_row(tap, pixel), row);
        }
      }
    });
  }

  ConvShape shape;
  std::int64_t letters;
  std::int64_t words;
  std::int64_t taps;
  std::int64_t row_size;
  std::int64_t word_step;
};

}  // namespace hcnn::kernels
