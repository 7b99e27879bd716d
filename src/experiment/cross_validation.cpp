#include "hcnn/experiment/cross_validation.hpp"

#include <algorithm>
#include <deque>

#include "experiment/fold_job.hpp"
#include "experiment/run_folder.hpp"
#include "experiment/summary.hpp"
#include "hcnn/base/names.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/experiment/jobs.hpp"
#include "hcnn/report/describe.hpp"
#include "hcnn/train/group.hpp"

namespace hcnn {
namespace {

bool wanted(const RunSettings& settings, int fold) {
  return settings.only_folds.empty() || std::ranges::count(settings.only_folds, fold) > 0;
}

Folds usable_folds(const Source& source, const RunSettings& settings) {
  try {
    Folds folds(source.dataset, settings.fold_rule());
    for (int fold = 0; fold < settings.folds; ++fold) {
      if (wanted(settings, fold)) std::ignore = folds.fold(fold);
    }
    return folds;
  } catch (const InputError& error) {
    refuse("{}: {}", source.input.empty() ? source.name : source.input.string(), error.what());
  }
}

// Rank 0 reads the inputs and checks all that it can, and only then touches the run folder.
void prepare_folder(const RunSettings& settings, std::vector<Source>& sources) {
  for (Source& source : sources) {
    read_input(source, settings);
    usable_folds(source, settings);
  }
  finished_folds(settings, sources);
  write_config(settings);
  for (const Source& source : sources) {
    if (source.encoded_by_run()) write_dataset(source.file, source.dataset, Existing::replace);
  }
}

// Rank 0's view of the folder holds for all.
std::vector<FoldJob> missing_jobs(const RunSettings& settings, const std::vector<Source>& sources,
                                  const std::vector<Folds>& folds, Communicator& world,
                                  Progress& progress) {
  std::vector<FoldJob> jobs;
  std::string finished;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const nn::Model model : settings.models) {
      for (int fold = 0; fold < settings.folds; ++fold) {
        if (!wanted(settings, fold)) continue;
        jobs.push_back({&sources[i], &folds[i], model, fold});
        finished +=
            std::filesystem::exists(fold_folder(settings, sources[i], model, fold) / kResultFile)
                ? 'y'
                : 'n';
      }
    }
  }
  finished = world.broadcast(finished);
  std::vector<FoldJob> missing;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (finished[i] == 'n') missing.push_back(jobs[i]);
  }
  if (missing.size() < jobs.size()) {
    progress.say(std::format("{} of {} folds are already finished in {}",
                             jobs.size() - missing.size(), jobs.size(), settings.out.string()));
  }
  return missing;
}

}  // namespace

void cross_validate(const RunSettings& settings, Communicator& world, std::ostream& out) {
  const Stopwatch stopwatch;
  const bool leads = world.rank() == 0;
  Progress progress(leads);
  const nn::Runtime runtime = nn::start_runtime(settings.device, world);
  if (settings.data.empty())
    progress.say("No --data was given: training on the built-in simulated example.");

  std::vector<Source> sources;
  std::vector<Folds> folds;
  together(world, [&] {
    sources = name_sources(settings);
    if (leads) prepare_folder(settings, sources);
  });
  together(world, [&] {
    for (Source& source : sources) {
      if (!leads) read_encoded(source, settings);
      folds.emplace_back(source.dataset, settings.fold_rule());
    }
  });
  for (const Source& source : sources)
    progress.say(source.name + ": " + describe_briefly(source.dataset));
  progress.say(std::format("ranks: {}; device: {}", world.size(), runtime.description));

  const std::vector<FoldJob> jobs = missing_jobs(settings, sources, folds, world, progress);
  const std::vector<std::string> fresh =
      run_jobs(std::ssize(jobs), {world.size(), settings.ranks_per_fold, runtime.gpu_of_rank},
               world, progress, [&](std::int64_t job, std::unique_ptr<Communicator> ranks) {
                 const auto group =
                     group_on(runtime.device, std::move(ranks), settings.device.timeout_seconds);
                 return json_text(run_fold(jobs[job], settings, runtime.device, *group, progress));
               });

  together(world, [&] {
    if (!leads) return;
    // A network file system may not yet show what other nodes wrote, so their results come by MPI.
    std::vector<Json> results = finished_folds(settings, sources);
    for (const std::string& text : fresh) results.push_back(Json::parse(text));
    const Json summary = summarise(results);
    write_file(settings.out / "summary.json", json_text(summary));
    out << summary_table(summary) << std::flush;
  });
  progress.say(std::format("Wrote {} in {}", settings.out.string(), time_and_memory(stopwatch)));
}

}  // namespace hcnn
