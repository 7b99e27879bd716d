#include "hcnn/experiment/cross_validation.hpp"

#include <algorithm>

#include "experiment/run.hpp"
#include "experiment/run_folder.hpp"
#include "hcnn/report/page.hpp"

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

}  // namespace

void cross_validate(const RunSettings& settings, Communicator& world, std::ostream& out) {
  Run run(settings, world);

  std::vector<Study> studies;
  run.load([&] {
    studies = plan_studies(settings, run.sources());
    for (const Source& source : run.sources()) {
      const RunSettings& own = std::ranges::find(studies, &source, &Study::source)->settings;
      require_folds(source, own, wanted_folds(own));
      if (own.training.balance == Switch::on)
        run.progress().say(source.name +
                           ": rare classes are weighted up to count as much as common ones");
    }
    finished_folds(settings, studies);
    write_config(settings.out, options_of(studies));
  });
  if (world.rank() != 0) studies = plan_studies(settings, run.sources());

  std::vector<FoldJob> jobs;
  std::vector<FoldJob> members;
  for (const Study& study : studies) {
    for (const int fold : wanted_folds(study.settings)) {
      jobs.push_back({&study, fold});
      for (int member = 0; settings.ensemble > 1 && member < settings.ensemble; ++member)
        members.push_back({.study = &study, .fold = fold, .member = member});
    }
  }
  const std::vector<Json> fresh_members = run.run_missing(members, "members");
  for (FoldJob& job : jobs) job.fresh_members = fresh_members;
  const std::vector<Json> fresh = run.run_missing(jobs, "folds");
  run.finish(out, [&] {
    std::vector<Json> results = finished_folds(settings, studies);
    results.insert(results.end(), fresh.begin(), fresh.end());
    return write_reports(settings.out, results);
  });
}

}  // namespace hcnn
