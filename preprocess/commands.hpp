// The subcommands of hcnn-preprocess.
#pragma once

#include "hcnn/cli/program.hpp"

namespace hcnn {

cli::Command encode_command();
cli::Command inspect_command();
cli::Command fetch_command();
cli::Command curves_command();

}  // namespace hcnn
