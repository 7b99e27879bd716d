// The commands that run folds, and their options.
#include <cmath>
#include <iostream>

#include "commands.hpp"
#include "hcnn/dataset/simulated.hpp"
#include "hcnn/experiment/cross_validation.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

CLI::Range whole_from_one() { return {1, INT_MAX, "POSITIVE"}; }

// Unlike CLI11's own range, this refuses NaN and leaves out `high`.
CLI::Validator from_below(double low, double high) {
  const auto check = [=](const std::string& text) {
    const double value = as_number(text).value_or(NAN);
    return value >= low && value < high
               ? ""
               : std::format("{} is not a number from {} to below {}", shown(text), low, high);
  };
  return {check, ""};
}

void add_training_options(CLI::App& app, RunSettings& settings) {
  constexpr int kMostFolds = 1000;
  TrainSettings& training = settings.training;
  app.option_defaults()->group("Training");
  cli::add_choices(app, "--model", settings.models, "The models to train");
  cli::add_choice<Recipe>(app, "--recipe", settings.recipe,
                          "paper tests on half of each held-out fold");
  cli::add_choice<Split>(app, "--split", settings.split,
                         "Whether overlapping records are kept together");
  app.add_option("--folds", settings.folds, "Folds of cross-validation")
      ->check(CLI::Range(2, kMostFolds));
  app.add_option("--epochs", training.epochs, "Most epochs of a fold")->check(whole_from_one());
  app.add_option("--batch-size", training.batch_size,
                 "Most windows in a step, over all of a fold's ranks")
      ->check(whole_from_one());
  app.add_option("--lr", training.learning_rate, "Adam's learning rate")
      ->check(from_below(1e-12, HUGE_VAL));
  app.add_option("--weight-decay", training.weight_decay, "L2 gradient of HCNN's convolutions")
      ->check(from_below(0, HUGE_VAL));
  app.add_option("--gl-threshold", training.gl_threshold,
                 "Stop when validation loss is this many % above its lowest...")
      ->check(from_below(0, HUGE_VAL));
  app.add_option("--patience", training.patience,
                 "...and validation accuracy has not risen for this many epochs")
      ->check(whole_from_one());
  app.add_option("--seed", settings.seed, "Seed of the folds, weights, order and dropout")
      ->check(from_below(0, 0x1p64));
}

void add_architecture_options(CLI::App& app, nn::Architecture& architecture) {
  const CLI::Range kernel(1, 15);
  const CLI::Range channels(1, 512);
  app.option_defaults()->group("Architecture of hcnn and seq-hcnn");
  app.add_option("--conv1-kernel", architecture.conv1_kernel, "Side of the first convolution")
      ->check(kernel);
  app.add_option("--conv1-channels", architecture.conv1_channels, "Its width")->check(channels);
  app.add_option("--conv2-kernel", architecture.conv2_kernel, "Side of the second convolution")
      ->check(kernel);
  app.add_option("--conv2-channels", architecture.conv2_channels, "Its width")->check(channels);
  cli::add_choice<nn::Pooling>(app, "--pooling", architecture.pooling, "Of every pool");
  cli::add_choice<nn::Activation>(app, "--activation", architecture.activation, "Of seq-cnn too");
  app.add_option("--dropout", architecture.dropout, "Of seq-cnn too")->check(from_below(0, 1));
}

void add_layout_options(CLI::App& app, RunSettings& settings) {
  app.option_defaults()->group("Layout");
  app.add_option("--fold", settings.only_folds, "Run only these folds, counted from 0")
      ->default_str("");
  app.add_option("--ranks-per-fold", settings.ranks_per_fold,
                 "Ranks that train one fold together [1 while there are enough folds]")
      ->check(whole_from_one());
  add_device_options(app, settings.device);
  cli::add_choice<nn::Capture>(app, "--capture", settings.device.capture,
                               "Steps to run as a CUDA graph: those of single ranks, all or none");
  app.add_option("--timeout", settings.device.timeout_seconds,
                 "Seconds that a GPU waits for the others of its group")
      ->check(from_below(0.001, HUGE_VAL));
}

void complete(RunSettings& settings) {
  for (const int fold : settings.only_folds) {
    if (fold < 0 || fold >= settings.folds) {
      refuse("there is no --fold {}; the {} folds are 0 to {}", fold, settings.folds,
             settings.folds - 1);
    }
  }
  if (settings.out.empty()) {
    settings.out = std::filesystem::path("runs") /
                   (settings.data.empty() ? kSimulatedName : dataset_name(settings.data.front()));
  }
}

// The options that both commands have. `settings` holds the command's defaults.
cli::Action declare_run(CLI::App& app, const std::shared_ptr<RunSettings>& settings,
                        Communicator& world) {
  app.set_config("--config", "", "A TOML file of options, such as a run's config.toml");
  app.allow_config_extras(CLI::config_extras_mode::error);
  app.option_defaults()->always_capture_default();
  add_training_options(app, *settings);
  add_architecture_options(app, settings->architecture);
  add_layout_options(app, *settings);
  cli::add_window_options(app, settings->encoding);
  cli::add_column_options(app, settings->columns);
  app.callback([settings] { complete(*settings); });
  return [settings, &world] { cross_validate(*settings, world, std::cout); };
}

}  // namespace

cli::Command train_command(Communicator& world) {
  return {.name = "train",
          .summary = "Train and cross-validate models",
          .examples =
              "  hcnn-dist\n"
              "  mpirun -np 8 hcnn-dist --data H3.h5 --out runs/H3\n"
              "  hcnn-dist --data splice.txt --k 1 --model hcnn lstm svm\n",
          .declare = [&world](CLI::App& app) {
            const auto settings = std::make_shared<RunSettings>();
            app.add_option("--data", settings->data,
                           "Datasets, or files that encode takes [a simulated example]");
            app.add_option("-o,--out", settings->out, "The run folder [runs/DATASET]");
            cli::add_curve_option(app, settings->encoding);
            return declare_run(app, settings, world);
          }};
}

cli::Command reproduce_command(Communicator& world) {
  return {
      .name = "reproduce",
      .summary = "Run every model and curve under the paper's protocol, and write its tables",
      .examples =
          "  mpirun -np 8 hcnn-dist reproduce --data data --out runs/paper\n"
          "  hcnn-dist reproduce --data data --dataset splice --model hcnn svm --curve hilbert "
          "--fold 0\n",
      .declare = [&world](CLI::App& app) {
        const auto settings = std::make_shared<RunSettings>(reproduction_settings());
        app.add_option("--data", settings->data, "The folder that holds the datasets")->required();
        app.add_option("-o,--out", settings->out, "The run folder [runs/paper]");
        app.add_option("--dataset", settings->only_datasets, "Run only these datasets, such as H3");
        cli::add_choices(app, "--curve", settings->compared_curves, "The curves to train hcnn on");
        return declare_run(app, settings, world);
      }};
}

}  // namespace hcnn
