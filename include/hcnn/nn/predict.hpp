// From images to the probabilities of records.
#pragma once

#include <cstdint>
#include <span>

#include "hcnn/metrics/scores.hpp"
#include "hcnn/nn/network.hpp"

namespace hcnn::nn {

// Enough to keep the network's device busy.
std::int64_t windows_at_once(const Network& network);

// Float32 [rows, classes] for the given rows of `images`, on the network's device.
Tensor window_logits(const Network& network, const Images& images, const Tensor& rows);

// Averages the softmax of consecutive rows: record i has rows first_window[i] up to
// first_window[i + 1].
Probabilities mean_by_record(const Tensor& logits, std::span<const std::int64_t> first_window);

}  // namespace hcnn::nn
