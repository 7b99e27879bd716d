// What fixes a model but for its weights.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "hcnn/kernels/activation.hpp"
#include "hcnn/sequence/encoding.hpp"

namespace hcnn::nn {

using kernels::Activation;

enum class Model : std::uint8_t { hcnn, seq_hcnn, seq_cnn, lstm, svm, dilated };
constexpr auto names_of(Model /*tag*/) {
  return std::array{"hcnn", "seq-hcnn", "seq-cnn", "lstm", "svm", "dilated"};
}

// The encoding that a model reads: only HCNN lays its k-mers along a curve.
inline Encoding encoding_for(Model model, Encoding encoding) {
  if (model != Model::hcnn) encoding.curve = Curve::line;
  return encoding;
}

enum class Pooling : std::uint8_t { average, max };
constexpr auto names_of(Pooling /*tag*/) { return std::array{"average", "max"}; }

// The defaults are the paper's.
struct Architecture {
  // Of HCNN and seq-HCNN.
  int conv1_kernel = 7;
  int conv1_channels = 64;
  int conv2_kernel = 5;
  int conv2_channels = 64;
  Pooling pooling = Pooling::average;
  // Of those and Seq-CNN.
  Activation activation = Activation::elu;
  // Of those and the dilated network.
  double dropout = 0.5;
  // Of the dilated network.
  int channels = 32;
  int blocks = 5;
  int bins = 5;  // at most, that its positions are averaged into
  // Of the SVM, whose fit sets them.
  int support_vectors = 0;
  int features = 0;

  bool operator==(const Architecture&) const = default;
};

struct Spec {
  Model model = Model::hcnn;
  Architecture architecture;
  Encoding encoding;
  std::vector<std::string> classes;
  bool both_strands = false;  // it learns from either, and predicts the mean of their logits
  double temperature = 1;     // that divides the logits of a prediction

  bool operator==(const Spec&) const = default;
};

}  // namespace hcnn::nn
