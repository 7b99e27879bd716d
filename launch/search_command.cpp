#include <iostream>

#include "hcnn/experiment/search.hpp"
#include "run_options.hpp"

namespace hcnn {
namespace {

constexpr int kMostTrials = 100'000;

struct SearchOptions {
  RunSettings run;
  SearchSettings search{.apply_options = apply_options};
};

void complete(const CLI::App& app, SearchOptions& options) {
  const RunSettings& run = options.run;
  if (run.data.size() > 1 || run.models.size() > 1 || run.only_folds.size() > 1)
    refuse("a search takes one --data, one --model and one --fold; run one for each");
  if (run.ensemble > 1)
    refuse("a search tries single models; give --ensemble with its best.toml afterwards");
  for (const int trial : options.search.only_trials) {
    if (trial < 0 || trial >= options.search.trials) {
      refuse("there is no --trial {}; the {} trials are 0 to {}", trial, options.search.trials,
             options.search.trials - 1);
    }
  }
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0) options.search.fixed.insert(option->get_single_name());
  }
}

}  // namespace

cli::Command search_command(Launch& launch) {
  return {.name = "search",
          .summary = "Try random settings on one fold, and test the best",
          .examples =
              "  mpirun -np 8 hcnn-dist search --data H3.h5 --trials 64 --out runs/search\n"
              "  hcnn-dist --config runs/search/best.toml --out runs/best\n",
          .declare = [&launch](CLI::App& app) -> cli::Action {
            const auto options = std::make_shared<SearchOptions>();
            SearchSettings& search = options->search;
            add_data_options(app, options->run);
            app.option_defaults()->group("Search");
            app.add_option("--trials", search.trials, "How many trials the search has")
                ->check(CLI::Range(1, kMostTrials))
                ->capture_default_str();
            app.add_option(
                "--space", search.space,
                "A TOML file of the settings to vary; an option that is given is not varied");
            CLI::Option* const trial = app.add_option("--trial", search.only_trials,
                                                      "Run only these trials, counted from 0");
            app.add_flag("--aggregate", search.only_aggregates,
                         "Run no trial: test the best so far, and list the missing")
                ->excludes(trial);
            add_run_options(app, options->run, launch);
            app.parse_complete_callback([&app, options] { complete(app, *options); });
            return [options, &launch] {
              hcnn::search(options->run, options->search, *launch.world, std::cout);
            };
          }};
}

}  // namespace hcnn
