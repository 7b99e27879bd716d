#include "run_options.hpp"

#include <cmath>

#include "hcnn/dataset/simulated.hpp"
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

void add_model_options(CLI::App& app, RunSettings& settings) {
  constexpr int kMostFolds = 1000;
  constexpr int kMostMembers = 1000;
  app.option_defaults()->group("Models and folds");
  cli::add_choices(app, "--model", settings.models, "The models to train");
  app.add_option("--ensemble", settings.ensemble,
                 "Members of a fold, which take the models in turn and are used as one")
      ->check(CLI::Range(1, kMostMembers));
  cli::add_choice<Recipe>(app, "--recipe", settings.recipe,
                          "tuned chooses the training from the data; paper follows the paper");
  cli::add_choice<Split>(app, "--split", settings.split, "What is kept together in a fold")
      ->default_str("overlap-free, or given");
  app.add_option("--folds", settings.folds, "Folds of cross-validation")
      ->check(CLI::Range(2, kMostFolds));
  app.add_option("--seed", settings.seed, "Seed of the folds, weights, order and dropout")
      ->check(from_below(0, 0x1p64));
}

void add_training_options(CLI::App& app, TrainChoice& training) {
  app.option_defaults()->group("Training, by default as the recipe chooses");
  cli::add_choice<Optimiser>(app, "--optimiser", training.optimiser,
                             "adam has a constant rate, and adamw one cycle")
      ->default_str("");
  app.add_option("--epochs", training.epochs, "Most epochs of a fold")->check(whole_from_one());
  app.add_option("--batch-size", training.batch_size,
                 "Most windows in a step, over all of a fold's ranks")
      ->check(whole_from_one());
  app.add_option("--lr", training.learning_rate, "The learning rate, or its peak")
      ->check(from_below(1e-12, HUGE_VAL));
  app.add_option("--weight-decay", training.weight_decay, "Of hcnn, seq-hcnn and dilated")
      ->check(from_below(0, HUGE_VAL));
  app.add_option("--dropout", training.dropout, "Of those and seq-cnn")->check(from_below(0, 1));
  app.add_option("--gl-threshold", training.gl_threshold,
                 "Stop when validation loss is this many % above its lowest...")
      ->check(from_below(0, HUGE_VAL));
  app.add_option("--patience", training.patience,
                 "...and validation accuracy has not risen for this many epochs")
      ->check(whole_from_one());
  cli::add_choice<Strand>(app, "--strand", training.strand,
                          "Whether a model learns from and averages both strands");
  app.add_option("--shift", training.shift, "Most bases by which a training window is moved")
      ->check(CLI::Range(0, kLongestWindow));
  cli::add_choice<Switch>(app, "--balance", training.balance,
                          "Whether classes weigh the same; auto if one is over 3 times another");
  cli::add_choice<Switch>(app, "--calibrate", training.calibrate,
                          "Whether probabilities are calibrated on validation records");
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
  app.option_defaults()->group("Architecture of dilated");
  app.add_option("--channels", architecture.channels, "Its width; multiples of 16 are quickest")
      ->check(channels);
  app.add_option("--blocks", architecture.blocks, "Its residual convolutions")
      ->check(CLI::Range(0, 40));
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
  app.add_option("--checkpoint-seconds", settings.checkpoint_seconds,
                 "Time between checkpoints, beside those after each epoch")
      ->check(from_below(0, HUGE_VAL));
  app.add_option("--timeout", settings.device.timeout_seconds,
                 "Seconds after which a stuck rank ends the job")
      ->check(from_below(0.001, HUGE_VAL));
}

void complete(RunSettings& settings) {
  for (const int fold : settings.only_folds) {
    if (fold < 0 || fold >= settings.folds) {
      refuse("there is no --fold {}; the {} folds are 0 to {}", fold, settings.folds,
             settings.folds - 1);
    }
  }
  if (settings.ensemble > 1 && settings.ensemble < std::ssize(settings.models)) {
    refuse("--ensemble {} has no member for some of the {} models; give more members",
           settings.ensemble, settings.models.size());
  }
  if (settings.out.empty()) {
    settings.out = std::filesystem::path("runs") /
                   (settings.data.empty() ? kSimulatedName : dataset_name(settings.data.front()));
  }
}

}  // namespace

void add_run_options(CLI::App& app, RunSettings& settings, Launch& launch) {
  app.set_config("--config", "", "A TOML file of options, such as a run's config.toml");
  app.allow_config_extras(CLI::config_extras_mode::error);
  app.option_defaults()->always_capture_default();
  add_model_options(app, settings);
  add_training_options(app, settings.training);
  add_architecture_options(app, settings.architecture);
  add_layout_options(app, settings);
  cli::add_window_options(app, settings.encoding);
  cli::add_column_options(app, settings.columns);
  app.final_callback([&] {
    complete(settings);
    launch = {.trains = true, .timeout_seconds = settings.device.timeout_seconds};
  });
}

void add_data_options(CLI::App& app, RunSettings& settings) {
  app.add_option("--data", settings.data,
                 "Datasets, or files that encode takes [a simulated example]");
  app.add_option("-o,--out", settings.out, "The run folder [runs/DATASET]");
  cli::add_genome_option(app, settings.genome);
  cli::add_curve_option(app, settings.encoding);
}

void apply_options(RunSettings& settings, const Json& values) {
  CLI::App app;
  add_training_options(app, settings.training);
  add_architecture_options(app, settings.architecture);
  cli::add_window_options(app, settings.encoding);
  cli::add_curve_option(app, settings.encoding);
  std::vector<std::string> arguments;
  for (const auto& [name, value] : values.items()) {
    arguments.push_back(
        std::format("--{}={}", name, value.is_string() ? value.get<std::string>() : value.dump()));
  }
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
}

}  // namespace hcnn
