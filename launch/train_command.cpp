#include <cmath>
#include <iostream>

#include "commands.hpp"
#include "hcnn/dataset/simulated.hpp"
#include "hcnn/experiment/cross_validation.hpp"

namespace hcnn {
namespace {

void add_training_options(CLI::App& app, RunSettings& settings) {
  constexpr int kMostFolds = 1000;
  const CLI::Range positive(1, INT_MAX, "POSITIVE");
  app.option_defaults()->group("Training");
  const auto models = names_of(nn::Model{});
  app.add_option_function<std::vector<std::string>>(
         "--model",
         [&settings](const std::vector<std::string>& names) {
           settings.models.clear();
           for (const std::string& name : std::set(names.begin(), names.end()))
             settings.models.push_back(from_name<nn::Model>(name));
         },
         "The networks to train [hcnn]")
      ->transform(
          CLI::IsMember(std::vector<std::string>(models.begin(), models.end()), CLI::ignore_case));
  cli::add_choice<Recipe>(app, "--recipe", settings.recipe,
                          "paper tests on half of each held-out fold [tuned]");
  cli::add_choice<Split>(app, "--split", settings.split,
                         "Whether overlapping records are kept together [overlap-free]");
  app.add_option("--folds", settings.folds, "Folds of cross-validation")
      ->check(CLI::Range(2, kMostFolds));
  app.add_option("--epochs", settings.training.epochs, "Most epochs of a fold")->check(positive);
  app.add_option("--batch-size", settings.training.batch_size,
                 "Most windows in a step, over all of a fold's ranks")
      ->check(positive);
  app.add_option("--lr", settings.training.learning_rate, "Adam's learning rate");
  app.add_option("--seed", settings.seed, "Seed of the folds, weights, order and dropout")
      ->check(CLI::NonNegativeNumber);

  app.option_defaults()->group("Layout");
  app.add_option("--fold", settings.only_folds, "Run only these folds, counted from 0")
      ->default_str("");
  app.add_option("--ranks-per-fold", settings.ranks_per_fold,
                 "Ranks that train one fold together [1 while there are enough folds]")
      ->check(positive);
  add_device_options(app, settings.device);
  cli::add_choice<nn::Capture>(
      app, "--capture", settings.device.capture,
      "Steps to run as a CUDA graph: those of single ranks, all or none [single]");
  app.add_option("--timeout", settings.device.timeout_seconds,
                 "Seconds that a GPU waits for the others of its group")
      ->check(CLI::PositiveNumber);
}

void complete(RunSettings& settings) {
  const double rate = settings.training.learning_rate;
  if (!std::isfinite(rate) || rate <= 0)
    refuse("--lr is {}; give a number above 0, such as 0.003", rate);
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

cli::Action declare(CLI::App& app, Communicator& world) {
  const auto settings = std::make_shared<RunSettings>();
  app.option_defaults()->always_capture_default();
  app.add_option("--data", settings->data,
                 "Datasets, or files that encode takes [a simulated example]")
      ->default_str("");
  app.add_option("-o,--out", settings->out, "The run folder [runs/DATASET]")->default_str("");
  app.set_config("--config", "", "A TOML file of options, such as a run's config.toml");
  app.allow_config_extras(CLI::config_extras_mode::error);
  add_training_options(app, *settings);
  cli::add_encoding_options(app, settings->encoding);
  cli::add_column_options(app, settings->columns);
  app.callback([settings] { complete(*settings); });
  return [settings, &world] { cross_validate(*settings, world, std::cout); };
}

}  // namespace

cli::Command train_command(Communicator& world) {
  return {.name = "train",
          .summary = "Train and cross-validate a network",
          .examples =
              "  hcnn-dist\n"
              "  mpirun -np 8 hcnn-dist --data H3.h5 --out runs/H3\n"
              "  hcnn-dist --data splice.txt --k 1 --recipe paper --split random\n",
          .declare = [&world](CLI::App& app) { return declare(app, world); }};
}

}  // namespace hcnn
