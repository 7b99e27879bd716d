// What a dataset holds, for people and for programs.
#pragma once

#include <string>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/report/json.hpp"

namespace hcnn {

// Such as "3190 records in 3 classes (EI 767, IE 768, N 1655); 3190 images of 8 x 8, k = 1".
std::string describe_briefly(const Dataset& dataset);

Json describe(const Dataset& dataset);

}  // namespace hcnn
