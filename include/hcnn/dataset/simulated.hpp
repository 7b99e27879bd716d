// The built-in example: simulated records whose label depends on two motifs far apart.
#pragma once

#include <string_view>

#include "hcnn/dataset/dataset.hpp"

namespace hcnn {

inline constexpr std::string_view kSimulatedName = "simulated";
inline constexpr std::string_view kLeftMotif = "TGACGTCATC";
inline constexpr std::string_view kRightMotif = "GGCCAATCGG";

// Random bases. Class "both" has the left motif near its start and the right motif near its end.
// Class "single" has only one of the two, so that neither motif alone gives over 75% accuracy.
Dataset simulated_dataset(const EncodingChoice& choice);

}  // namespace hcnn
