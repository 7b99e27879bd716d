// The subcommands of hcnn-dist and of hcnn.
#pragma once

#include "hcnn/cli/program.hpp"
#include "hcnn/comm/communicator.hpp"
#include "hcnn/nn/device_options.hpp"

namespace hcnn {

void add_device_options(CLI::App& app, nn::DeviceOptions& options);

// What passes between hcnn-dist's main and a command.
struct Launch {
  bool trains = false;  // or only prints help
  double timeout_seconds = kDefaultTimeoutSeconds;
  Communicator* world = nullptr;  // set once the arguments are parsed
};

cli::Command train_command(Launch& launch);
cli::Command search_command(Launch& launch);
cli::Command reproduce_command(Launch& launch);

cli::Command predict_command();
cli::Command evaluate_command();
cli::Command scan_command();
cli::Command variants_command();
cli::Command explain_command();
cli::Command report_command();

}  // namespace hcnn
