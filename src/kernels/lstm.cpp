// Each thread takes its share of the batch through every step, so threads never wait on each other.
#include "hcnn/kernels/lstm.hpp"

#include <algorithm>

#include "kernels/panels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lstm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hcnn::kernels::HWY_NAMESPACE {
namespace {

// NaN stays NaN.
HWY_INLINE Vector sigmoid(Vector x) {
  const Vector most = splat(kLargestExponent);
  x = hn::IfThenElse(hn::Gt(hn::Abs(x), most), hn::CopySign(most, x), x);
  return hn::Div(splat(1), hn::Add(splat(1), exponential(hn::Neg(x))));
}

HWY_INLINE Vector squash(Vector x) {
  return hn::MulSub(splat(2), sigmoid(hn::Add(x, x)), splat(1));
}

// Activates one row's gates in place.
void cell_forward(std::int64_t hidden, float* gates, const float* last_cell, float* cell,
                  float* output) {
  for (std::int64_t i = 0; i < hidden; i += kLanes) {
    const std::int64_t left = hidden - i;
    Vector gate[4];
    for (int g = 0; g < 4; ++g) {
      const Vector sum = load(gates + g * hidden + i, left);
      gate[g] = g == 2 ? squash(sum) : sigmoid(sum);
    }
    for (int g = 0; g < 4; ++g) store(gate[g], gates + g * hidden + i, left);
    const Vector state = hn::MulAdd(gate[1], load(last_cell + i, left), hn::Mul(gate[0], gate[2]));
    store(state, cell + i, left);
    store(hn::Mul(gate[3], squash(state)), output + i, left);
  }
}

// Replaces one row's gates by the gradients of their sums, and moves `cell_gradient` a step back.
void cell_backward(std::int64_t hidden, float* gates, const float* last_cell, const float* cell,
                   const float* from_above, const float* from_next, float* cell_gradient) {
  for (std::int64_t i = 0; i < hidden; i += kLanes) {
    const std::int64_t left = hidden - i;
    Vector gate[4];
    for (int g = 0; g < 4; ++g) gate[g] = load(gates + g * hidden + i, left);
    const Vector of_output = hn::Add(load(from_above + i, left), load(from_next + i, left));
    const Vector squashed = squash(load(cell + i, left));
    const Vector of_cell =
        hn::MulAdd(hn::Mul(of_output, gate[3]), hn::NegMulAdd(squashed, squashed, splat(1)),
                   load(cell_gradient + i, left));
    const Vector of_gate[4] = {hn::Mul(of_cell, gate[2]),
                               hn::Mul(of_cell, load(last_cell + i, left)),
                               hn::Mul(of_cell, gate[0]), hn::Mul(of_output, squashed)};
    for (int g = 0; g < 4; ++g) {
      const Vector slope = hn::NegMulAdd(gate[g], gate[g], g == 2 ? splat(1) : gate[g]);
      store(hn::Mul(of_gate[g], slope), gates + g * hidden + i, left);
    }
    store(hn::Mul(of_cell, gate[1]), cell_gradient + i, left);
  }
}

}  // namespace
}  // namespace hcnn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hcnn::kernels {
namespace {

// Where a row's step lies in the layer's input and output.
std::int64_t position(const LstmShape& shape, std::int64_t row, std::int64_t step) {
  return row * shape.steps + (shape.reversed ? shape.steps - 1 - step : step);
}

// `count` rows from `first` on of an array with `size` floats a row.
std::span<const float> rows_of(const float* array, std::int64_t size, std::int64_t first,
                               std::int64_t count) {
  return {array + first * size, array + (first + count) * size};
}

// For rows that lie too far apart for a product to fetch them.
HWY_INLINE void fetch(std::span<const float> row) {
  for (std::size_t i = 0; i < row.size(); i += kFloatsInLine) fetch_line(&row[i]);
}

}  // namespace

HWY_EXPORT(cell_forward);
HWY_EXPORT(cell_backward);

void lstm(Cpu /*cpu*/, const LstmShape& shape, const LstmTape& tape, const float* input,
          const float* weights, float* output) {
  const std::int64_t hidden = shape.hidden;
  const Panels panels(weights, shape.in + hidden + 1, shape.gates());
  parallel_parts(shape.batch, parts_for(shape.batch), [&](int /*part*/, Range rows) {
    // A tape holds every step. Without one, a few rows at a time go through all steps in cache.
    constexpr std::int64_t kRowsInBlock = 32;
    const bool taped = tape.joined != nullptr;
    const std::int64_t block = taped ? rows.size() : kRowsInBlock;
    const Scratch own = scratch(block * (shape.joined() + shape.gates() + hidden));
    const LstmTape room = taped ? tape
                                : LstmTape{own.get(), &own[block * shape.joined()],
                                           &own[block * (shape.joined() + shape.gates())]};
    const std::int64_t pitch = taped ? shape.batch : 0;
    for (std::int64_t top = rows.begin; top < rows.end; top += block) {
      const std::int64_t count = std::min(block, rows.end - top);
      const auto offsets = grid_offsets(count, shape.joined());
      std::int64_t first = taped ? top : 0;
      std::fill_n(room.cells + first * hidden, count * hidden, 0.0F);
      for (std::int64_t step = 0; step < shape.steps; ++step, first += pitch) {
        for (std::int64_t i = 0; i < count; ++i) {
          float* const joined = room.joined + (first + i) * shape.joined();
          float* const rest =
              std::copy_n(input + position(shape, top + i, step) * shape.in, shape.in, joined);
          std::fill(rest, joined + shape.joined(), 0.0F);
          if (step > 0)
            std::copy_n(output + position(shape, top + i, step - 1) * hidden, hidden, rest);
          rest[hidden] = 1;
        }
        const bool goes_on = step + 1 < shape.steps;
        const std::int64_t fetched = taped && goes_on ? count : 0;
        std::array upcoming{rows_of(room.joined, shape.joined(), first + pitch, fetched),
                            rows_of(room.cells, hidden, first + pitch, fetched),
                            rows_of(room.gates, shape.gates(), first + pitch, fetched)};
        panels.multiply(offsets, room.joined + first * shape.joined(),
                        room.gates + first * shape.gates(), upcoming);
        for (std::int64_t i = 0, at = first; i < count; ++i, ++at) {
          if (goes_on) {
            fetch(rows_of(input, shape.in, position(shape, top + i, step + 1), 1));
            fetch(rows_of(output, hidden, position(shape, top + i, step + 1), 1));
          }
          HWY_DYNAMIC_DISPATCH(cell_forward)(
              hidden, room.gates + at * shape.gates(), room.cells + at * hidden,
              room.cells + (at + pitch) * hidden, output + position(shape, top + i, step) * hidden);
        }
      }
    }
  });
}

void lstm_gradient(Cpu /*cpu*/, const LstmShape& shape, const LstmTape& tape,
                   const float* transposed, const float* output_gradient, float* input_gradient,
                   float* weight_gradient) {
  const std::int64_t hidden = shape.hidden;
  const std::int64_t size = shape.joined() * shape.gates();
  const Panels panels(transposed, shape.gates(), shape.joined());
  parallel_parts(shape.batch, parts_for(shape.batch), [&](int /*part*/, Range rows) {
    const auto offsets = grid_offsets(rows.size(), shape.gates());
    const Scratch of_joined = zeros(rows.size() * shape.joined());
    const Scratch of_cell = zeros(rows.size() * hidden);
    for (std::int64_t step = shape.steps - 1; step >= 0; --step) {
      const std::int64_t first = step * shape.batch + rows.begin;
      const float* const gates = tape.gates + first * shape.gates();
      for (std::int64_t i = 0; i < rows.size(); ++i) {
        fetch(rows_of(input_gradient, shape.in, position(shape, rows.begin + i, step), 1));
        HWY_DYNAMIC_DISPATCH(cell_backward)(
            hidden, tape.gates + (first + i) * shape.gates(), tape.cells + (first + i) * hidden,
            tape.cells + (first + i + shape.batch) * hidden,
            output_gradient + position(shape, rows.begin + i, step) * hidden,
            &of_joined[i * shape.joined() + shape.in], &of_cell[i * hidden]);
      }
      const std::int64_t before = step > 0 ? first - shape.batch : first;
      std::array upcoming{rows_of(tape.gates, shape.gates(), before, rows.size()),
                          rows_of(tape.cells, hidden, before, rows.size())};
      panels.multiply(offsets, gates, of_joined.get(), upcoming);
      for (std::int64_t i = 0; i < rows.size(); ++i) {
        std::copy_n(&of_joined[i * shape.joined()], shape.in,
                    input_gradient + position(shape, rows.begin + i, step) * shape.in);
      }
    }
  });
  const auto weight_rows = grid_offsets(shape.in + hidden + 1, 1);
  const std::int64_t count = shape.steps * shape.batch;
  constexpr std::int64_t kRowsAtOnce = 128;
  const int parts = pieces_for(count, 16 * kRowsAtOnce);
  const Scratch total = sum_in_parts(count, parts, size, [&](Range rows, float* sums) {
    for (std::int64_t first = rows.begin; first < rows.end; first += kRowsAtOnce) {
      const std::int64_t end = std::min(first + kRowsAtOnce, rows.end);
      const std::int64_t next = std::min(kRowsAtOnce, rows.end - end);
      std::array upcoming{rows_of(tape.gates, shape.gates(), end, next),
                          rows_of(tape.joined, shape.joined(), end, next)};
      Panels(tape.gates + first * shape.gates(), end - first, shape.gates())
          .multiply(weight_rows, tape.joined + first * shape.joined(), sums, upcoming,
                    shape.joined(), /*accumulate=*/true);
    }
  });
  std::copy_n(total.get(), size, weight_gradient);
}

}  // namespace hcnn::kernels
#endif
