#include "experiment/run.hpp"

#include "hcnn/base/names.hpp"
#include "hcnn/base/stop.hpp"
#include "hcnn/comm/node.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/experiment/jobs.hpp"
#include "hcnn/experiment/owner.hpp"
#include "hcnn/report/describe.hpp"
#include "hcnn/report/results.hpp"
#include "hcnn/train/group.hpp"

namespace hcnn {
namespace {

// Rank 0's view of the folder holds for all.
std::vector<const FoldJob*> unfinished(const std::vector<const FoldJob*>& jobs,
                                       Communicator& world) {
  std::string finished;
  together(world, [&] {
    for (std::size_t i = 0; world.rank() == 0 && i < jobs.size(); ++i)
      finished += std::filesystem::exists(jobs[i]->folder() / kResultFile) ? 'y' : 'n';
  });
  finished = world.broadcast(finished);
  std::vector<const FoldJob*> missing;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (finished[i] == 'n') missing.push_back(jobs[i]);
  }
  return missing;
}

}  // namespace

Run::Run(const RunSettings& settings, Communicator& world)
    : settings_(&settings),
      world_(&world),
      progress_(world.rank() == 0),
      runtime_(nn::start_runtime(settings.device, world)) {
  if (settings.data.empty())
    progress_.say("No --data was given: training on the built-in simulated example.");
}

void Run::load(const std::function<void()>& prepare) {
  together(*world_, [&] {
    sources_ = name_sources(*settings_);
    if (world_->rank() != 0) return;
    for (Source& source : sources_) read_input(source, *settings_);
    prepare();
    remove_temporaries(settings_->out);
    for (const Source& source : sources_) {
      if (!source.encoded_by_run()) continue;
      remove_temporaries(source.file.parent_path());
      write_dataset(source.file, source.dataset, Existing::update);
    }
  });
  const Node node(*world_);
  together(*world_, [&] {
    if (world_->rank() == 0 || !node.leads()) return;
    for (Source& source : sources_) read_encoded(source, *settings_);
  });
  for (Source& source : sources_) {
    share(source, node, *world_);
    progress_.say(source.name + ": " + describe_briefly(source.dataset));
  }
  progress_.say(std::format("ranks: {}; device: {}", world_->size(), runtime_.description));
}

std::vector<Json> Run::run_missing(const std::vector<FoldJob>& jobs, std::string_view noun) {
  // Before a collective, so that no rank trains while another might just exit.
  defer_stop_signals();
  std::vector<const FoldJob*> missing(jobs.size());
  std::ranges::transform(jobs, missing.begin(), [](const FoldJob& job) { return &job; });
  missing = unfinished(missing, *world_);
  if (missing.size() < jobs.size()) {
    progress_.say(std::format("{} of {} {} are already finished in {}",
                              jobs.size() - missing.size(), jobs.size(), noun,
                              settings_->out.string()));
  }
  std::vector<double> costs(missing.size());
  std::ranges::transform(missing, costs.begin(),
                         [](const FoldJob* job) { return fold_cost(job->learner()); });
  const std::vector<std::string> outcomes = run_jobs(
      costs, {world_->size(), settings_->ranks_per_fold, runtime_.gpu_of_rank}, *world_, progress_,
      [&](std::int64_t job, std::unique_ptr<Communicator> ranks) {
        const auto group = group_on(device(), std::move(ranks), settings_->device.timeout_seconds);
        try {
          return json_text(run_fold(*missing[job], device(), *group, progress_));
        } catch (const Stopped& stop) {
          return json_text(std::string(stop.what()));
        }
      });

  // An outcome is a result, or a text on why there is none.
  std::vector<Json> results;
  std::vector<const FoldJob*> left;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    Json outcome = Json::parse(outcomes[i]);
    if (outcome.is_object()) {
      results.push_back(std::move(outcome));
      continue;
    }
    left.push_back(missing[i]);
    if (outcome != kNotBegun) progress_.say(missing[i]->name() + ": " + outcome.get<std::string>());
  }
  left = unfinished(left, *world_);
  if (left.empty()) return results;
  throw GroupError(
      std::format("stopped with {} of {} {} unfinished; the same command goes on from here",
                  left.size(), jobs.size(), noun),
      kStoppedStatus);
}

void Run::finish(std::ostream& out, const std::function<std::string()>& write_reports) {
  together(*world_, [&] {
    if (world_->rank() == 0) out << write_reports() << std::flush;
  });
  progress_.say(
      std::format("Wrote {} in {}", settings_->out.string(), time_and_memory(stopwatch_)));
}

}  // namespace hcnn
