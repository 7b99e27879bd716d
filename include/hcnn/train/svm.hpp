// Fitting the SVM baseline.
#pragma once

#include "hcnn/train/loop.hpp"

namespace hcnn {

// Throws InputError for data past what a kernel SVM can serve.
void require_svm_size(const Encoding& encoding, std::int64_t windows, std::int64_t classes);

// Chooses the cost, the number of features and the temperature on the validation records. It runs
// on the calling rank alone. The history has one epoch.
Fitted fit_svm(const nn::Spec& spec, const nn::Device& device, const TrainingData& data,
               const TrainingJob& job, Progress& progress);

}  // namespace hcnn
