#include "hcnn/experiment/cross_validation.hpp"

#include <algorithm>

#include "experiment/fold_job.hpp"
#include "experiment/run_folder.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/experiment/jobs.hpp"
#include "hcnn/report/describe.hpp"
#include "hcnn/report/page.hpp"
#include "hcnn/train/group.hpp"

namespace hcnn {
namespace {

std::vector<int> wanted_folds(const RunSettings& settings) {
  std::vector<int> folds;
  for (int fold = 0; fold < settings.folds; ++fold) {
    if (settings.only_folds.empty() || std::ranges::count(settings.only_folds, fold) > 0)
      folds.push_back(fold);
  }
  return folds;
}

// Rank 0 reads the inputs and checks all that it can, and only then touches the run folder.
void prepare_folder(const RunSettings& settings, std::vector<Source>& sources) {
  for (Source& source : sources) read_input(source, settings);
  const std::vector<Study> studies = plan_studies(settings, sources);
  for (const Source& source : sources) {
    source.blamed([&] {
      const Folds folds(source.dataset, settings.fold_rule());
      for (const int fold : wanted_folds(settings)) std::ignore = folds.fold(fold);
    });
  }
  finished_folds(settings, studies);
  write_config(settings);
  for (const Source& source : sources) {
    if (source.encoded_by_run()) write_dataset(source.file, source.dataset, Existing::replace);
  }
}

// Rank 0's view of the folder holds for all.
std::vector<FoldJob> missing_jobs(const RunSettings& settings, const std::vector<Study>& studies,
                                  Communicator& world, Progress& progress) {
  std::vector<FoldJob> jobs;
  std::string finished;
  for (const Study& study : studies) {
    for (const int fold : wanted_folds(settings)) {
      jobs.push_back({&study, fold});
      finished += world.rank() == 0 &&
                          std::filesystem::exists(fold_folder(settings, study, fold) / kResultFile)
                      ? 'y'
                      : 'n';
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
  std::vector<Study> studies;
  together(world, [&] {
    sources = name_sources(settings);
    if (leads) prepare_folder(settings, sources);
  });
  together(world, [&] {
    for (Source& source : sources) {
      if (!leads) read_encoded(source, settings);
    }
    studies = plan_studies(settings, sources);
  });
  for (const Source& source : sources)
    progress.say(source.name + ": " + describe_briefly(source.dataset));
  progress.say(std::format("ranks: {}; device: {}", world.size(), runtime.description));

  const std::vector<FoldJob> jobs = missing_jobs(settings, studies, world, progress);
  std::vector<double> costs(jobs.size());
  std::ranges::transform(jobs, costs.begin(),
                         [](const FoldJob& job) { return fold_cost(*job.study); });
  const std::vector<std::string> fresh =
      run_jobs(costs, {world.size(), settings.ranks_per_fold, runtime.gpu_of_rank}, world, progress,
               [&](std::int64_t job, std::unique_ptr<Communicator> ranks) {
                 const auto group =
                     group_on(runtime.device, std::move(ranks), settings.device.timeout_seconds);
                 return json_text(run_fold(jobs[job], settings, runtime.device, *group, progress));
               });

  together(world, [&] {
    if (!leads) return;
    // A network file system may not yet show what other nodes wrote, so their results come by MPI.
    std::vector<Json> results = finished_folds(settings, studies);
    for (const std::string& text : fresh) results.push_back(Json::parse(text));
    out << write_reports(settings.out, results) << std::flush;
  });
  progress.say(std::format("Wrote {} in {}", (settings.out / "report.html").string(),
                           time_and_memory(stopwatch)));
}

}  // namespace hcnn
