// The subcommands of hcnn-dist and of hcnn.
#pragma once

#include "hcnn/cli/program.hpp"
#include "hcnn/comm/communicator.hpp"

namespace hcnn {

cli::Command train_command(Communicator& world);

cli::Command predict_command();
cli::Command evaluate_command();

}  // namespace hcnn
