// How much each base of a record speaks for a class.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "hcnn/infer/predictor.hpp"

namespace hcnn {

// A base's importance is the mean fall in the class's log-odds when another is put in its place.

struct Mutagenesis {
  std::vector<std::array<float, 4>> probabilities;  // of the class, with A, C, G or T at each place
  std::vector<float> importance;
};

// By predicting every single substitution.
Mutagenesis mutagenesis(const Predictor& predictor, std::string_view bases, int label);

// The LSTM and the SVM have no gradient in their input.
bool has_gradient(const Predictor& predictor);

// An estimate of the same from one backward pass, as the mean over models, windows and strands.
std::vector<float> gradient_importance(const Predictor& predictor, std::string_view bases,
                                       int label);

}  // namespace hcnn
