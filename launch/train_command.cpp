// The commands that run folds.
#include <iostream>

#include "hcnn/experiment/cross_validation.hpp"
#include "run_options.hpp"

namespace hcnn {
namespace {

cli::Action declare_run(CLI::App& app, const std::shared_ptr<RunSettings>& settings,
                        Launch& launch) {
  add_run_options(app, *settings, launch);
  return [settings, &launch] { cross_validate(*settings, *launch.world, std::cout); };
}

}  // namespace

cli::Command train_command(Launch& launch) {
  return {.name = "train",
          .summary = "Train and cross-validate models",
          .examples =
              "  hcnn-dist\n"
              "  mpirun -np 8 hcnn-dist --data H3.h5 --out runs/H3\n"
              "  mpirun -np 5 hcnn-dist --data peaks.h5 --model dilated --ensemble 5\n"
              "  hcnn-dist --data splice.txt --k 1 --model hcnn lstm svm\n",
          .declare = [&launch](CLI::App& app) {
            const auto settings = std::make_shared<RunSettings>();
            add_data_options(app, *settings);
            return declare_run(app, settings, launch);
          }};
}

cli::Command reproduce_command(Launch& launch) {
  return {
      .name = "reproduce",
      .summary = "Run every model and curve under the paper's protocol, and write its tables",
      .examples =
          "  mpirun -np 8 hcnn-dist reproduce --data data --out runs/paper\n"
          "  hcnn-dist reproduce --data data --dataset splice --model hcnn svm --curve hilbert "
          "--fold 0\n",
      .declare = [&launch](CLI::App& app) {
        const auto settings = std::make_shared<RunSettings>(reproduction_settings());
        app.add_option("--data", settings->data, "The folder that holds the datasets")->required();
        app.add_option("-o,--out", settings->out, "The run folder [runs/paper]");
        app.add_option("--dataset", settings->only_datasets, "Run only these datasets, such as H3");
        cli::add_choices(app, "--curve", settings->compared_curves, "The curves to train hcnn on");
        return declare_run(app, settings, launch);
      }};
}

}  // namespace hcnn
