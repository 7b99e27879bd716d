// One direction of an LSTM layer, from a state of zeros. Gates are in the order input, forget,
// cell, output.
#pragma once

#include <cstdint>

#include "hcnn/kernels/conv.hpp"

namespace hcnn::kernels {

struct LstmShape {
  std::int64_t batch = 0;
  std::int64_t steps = 0;
  std::int64_t in = 0;
  std::int64_t hidden = 0;  // four times this must be a multiple of kChannelBlock
  bool reversed = false;

  [[nodiscard]] std::int64_t gates() const { return 4 * hidden; }

  // A step's joined input is the input, the last output, a 1 for the bias, and zeros up to this.
  [[nodiscard]] std::int64_t joined() const {
    return divide_up(in + hidden + 1, kChannelBlock) * kChannelBlock;
  }
};

// What forward leaves for backward, in the order in which steps are taken. All null for prediction.
struct LstmTape {
  float* joined = nullptr;  // [steps, batch, joined()]
  float* gates = nullptr;   // [steps, batch, gates()]; backward overwrites them
  float* cells = nullptr;   // [steps + 1, batch, hidden]
};

// `input` is [batch, steps, in], `weights` [joined(), gates()] and `output` [batch, steps, hidden].
void lstm(Cpu cpu, const LstmShape& shape, const LstmTape& tape, const float* input,
          const float* weights, float* output);

// `transposed` is the weights as [gates(), joined()].
void lstm_gradient(Cpu cpu, const LstmShape& shape, const LstmTape& tape, const float* transposed,
                   const float* output_gradient, float* input_gradient, float* weight_gradient);

}  // namespace hcnn::kernels
