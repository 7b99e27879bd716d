#include "hcnn/experiment/search.hpp"

#include <deque>

#include "experiment/run.hpp"
#include "experiment/run_folder.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/experiment/space.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/report/page.hpp"
#include "hcnn/report/search.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

// Tries each choice and end now, and a value between the ends, so that no trial fails on them
// later.
void check_options(const Dimension& dimension, RunSettings settings, const SearchSettings& search) {
  std::vector<Json> values = dimension.values;
  if (dimension.law == Law::uniform || dimension.law == Law::log_uniform)
    values.emplace_back(values.front().get<double>());  // which an option of whole numbers refuses
  try {
    for (const Json& value : values) search.apply_options(settings, {{dimension.name, value}});
  } catch (const InputError& error) {
    refuse("{}: {} does not take these {} values ({})", dimension.place, dimension.name,
           name_of(dimension.law), error.what());
  }
}

class Search {
 public:
  Search(const RunSettings& settings, const SearchSettings& search, Communicator& world)
      : settings_(settings),
        search_(search),
        run_(settings, world),
        fold_(settings.only_folds.empty() ? 0 : settings.only_folds.front()) {
    together(world, [&] { choose_space(); });
    run_.load([&] { prepare_folder(); });
  }

  void run(std::ostream& out) {
    const std::vector<Json> fresh = run_.run_missing(wanted_jobs(), "trials");
    run_.finish(out, [&] {
      const SearchResults results = read_search(settings_.out, fresh);
      if (search_.only_trials.empty()) return aggregate(results);
      return as_text(trial_table(results));
    });
  }

 private:
  void choose_space() {
    const nn::Model model = *settings_.models.begin();
    const Optimiser optimiser = settings_.training.optimiser.value_or(
        settings_.recipe == Recipe::tuned ? Optimiser::adamw : Optimiser::adam);
    space_ =
        search_.space.empty() ? default_space(model, optimiser) : read_space(search_.space, model);
    std::erase_if(space_, [&](const Dimension& one) { return search_.fixed.contains(one.name); });
    if (space_.empty())
      refuse("options or --config fix every setting of the space; leave out those to search");
    std::vector<std::string> names;
    for (const Dimension& dimension : space_) {
      check_options(dimension, settings_, search_);
      names.push_back(dimension.name);
    }
    run_.progress().say("Searching " + joined(names));
  }

  FoldJob job_of(int trial) {
    RunSettings settings = settings_;
    search_.apply_options(settings, draw_trial(space_, settings_.seed, trial));
    studies_.push_back(plan_studies(settings, run_.sources()).front());
    return {&studies_.back(), fold_, trial};
  }

  std::vector<FoldJob> wanted_jobs() {
    std::vector<FoldJob> jobs;
    for (int trial = 0; !search_.only_aggregates && trial < search_.trials; ++trial) {
      if (search_.only_trials.empty() || search_.only_trials.contains(trial))
        jobs.push_back(job_of(trial));
    }
    return jobs;
  }

  // All that the trials depend on.
  [[nodiscard]] Json identity(const Study& study) const {
    Json json{{"dataset", study.source->name}, {"model", study.name}, {"fold", fold_}};
    json.update(fingerprint(study));
    for (const Dimension& dimension : space_)
      json[dimension.name] = {{name_of(dimension.law), dimension.values}};
    return Json::parse(json_text(json));  // as it is read back
  }

  void prepare_folder() {
    const Study study = plan_studies(settings_, run_.sources()).front();
    require_folds(*study.source, study.settings, {fold_});
    wanted_jobs();
    refuse_users_files(study, /*searches=*/true);
    const fs::path plan = settings_.out / kSearchFile;
    // In this order, since another task of an array may be writing both.
    const bool has_folds =
        !read_results(settings_.out).empty() || !read_starts(settings_.out).empty();
    if (fs::exists(plan)) {
      refuse_differences(settings_.out, read_record(plan).at("settings"), identity(study));
    } else if (has_folds) {
      refuse("{}: holds a run that is not a search; choose another --out", settings_.out.string());
    }
    Json options = options_of(settings_);
    for (const Dimension& dimension : space_) options.erase(dimension.name);
    options["fold"] = fold_;
    options["trials"] = search_.trials;
    if (!search_.space.empty()) options["space"] = fs::absolute(search_.space);
    write_config(settings_.out, options);
    write_record(plan, {{"trials", search_.trials}, {"settings", identity(study)}});
  }

  std::string aggregate(const SearchResults& results) {
    // Two searches that began in one folder at the same moment would both have passed the check.
    for (const auto& [trial, result] : results.trials) {
      refuse_differences(settings_.out, result.at("settings"), fingerprint(*job_of(trial).study));
    }
    const std::vector<int> ranking = results.ranking();
    if (ranking.empty()) {
      const std::string tables = write_reports(settings_.out, {}, results);
      throw std::runtime_error("no trial has finished without failing\n" + tables);
    }
    const FoldJob winner = job_of(ranking.front());
    const Json tested = test_trial(winner, results.trials.at(ranking.front()), run_.device());
    write_file(settings_.out / "best.toml",
               std::format("# Trial {}, the best of a search. hcnn-dist --config reads it.\n{}",
                           ranking.front(), as_toml(options_of({winner.study, 1}))));
    return write_reports(settings_.out, {tested}, results);
  }

  const RunSettings& settings_;
  const SearchSettings& search_;
  Run run_;
  int fold_;
  Space space_;
  std::deque<Study> studies_;  // which jobs point to
};

}  // namespace

void search(const RunSettings& settings, const SearchSettings& search, Communicator& world,
            std::ostream& out) {
  Search(settings, search, world).run(out);
}

}  // namespace hcnn
