#include "commands.hpp"

namespace hcnn {

void add_device_options(CLI::App& app, nn::DeviceOptions& options) {
  app.option_defaults()->group("Device");
  cli::add_choice<DeviceWish>(app, "--device", options.wish,
                              "auto takes a GPU where there is one ");
  cli::add_threads_option(app, options.threads);
  cli::add_choice<nn::Precision>(app, "--precision", options.precision,
                                 "Of a GPU's dense convolutions ");
  app.add_flag("--deterministic", options.deterministic,
               "The same bits from every run on a GPU, as on the CPU");
}

}  // namespace hcnn
