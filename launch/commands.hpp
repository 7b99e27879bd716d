// The subcommands of hcnn-dist and of hcnn.
#pragma once

#include "hcnn/cli/program.hpp"
#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/device_options.hpp"

namespace hcnn {

void add_device_options(CLI::App& app, nn::DeviceOptions& options);

cli::Command train_command(Communicator& world);
cli::Command reproduce_command(Communicator& world);

cli::Command predict_command();
cli::Command evaluate_command();
cli::Command report_command();

}  // namespace hcnn
