// Training and scoring every fold of every dataset and model.
#pragma once

#include <ostream>

#include "hcnn/comm/communicator.hpp"
#include "hcnn/experiment/settings.hpp"

namespace hcnn {

// Runs the folds that the run folder lacks. Rank 0 then writes the summary, and its table to `out`.
// Collective. Bad input is found before any training, and thrown as a GroupError.
void cross_validate(const RunSettings& settings, Communicator& world, std::ostream& out);

}  // namespace hcnn
