// Each model declares its parameters and returns its layers.
#pragma once

#include "hcnn/nn/network.hpp"

namespace hcnn::nn {

Layer build_hcnn(const Spec& spec, Parameters& parameters);  // and seq-HCNN
Layer build_seq_cnn(const Spec& spec, Parameters& parameters);
Layer build_bilstm(const Spec& spec, Parameters& parameters);
Layer build_svm(const Spec& spec, Parameters& parameters);
Layer build_dilated(const Spec& spec, Parameters& parameters);

// Gives a BiLSTM the k-mers that it counts.
void choose_counted_kmers(const Network& network, const Images& images, const Tensor& rows);

}  // namespace hcnn::nn
