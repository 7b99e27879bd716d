#include "hcnn/report/summary.hpp"

#include <format>
#include <map>

#include "hcnn/base/names.hpp"

namespace hcnn {
namespace {

Scores over_folds(const ModelResults& results, double Estimate::* figure) {
  Scores scores;
  for (const auto& [name, metric] : kMetrics) scores.*metric = results.test_score(name).*figure;
  return scores;
}

Json without_count(const Scores& scores) {
  Json json = scores;
  json.erase("n");
  return json;
}

Json summarise_model(const ModelResults& results) {
  Json folds;
  for (Json fold : results.folds) {
    for (const char* key : {"format_version", "checksum", "dataset", "model", "settings",
                            "reproduces", "history", "details"})
      fold.erase(key);
    folds.push_back(fold);
  }
  const LeakageFigures leakage(results);
  return {{"dataset", results.dataset},
          {"model", results.model},
          {"split", results.setting("split")},
          {"parameters", results.parameters()},
          {"settings", results.folds.front().at("settings")},
          {"folds", folds},
          {"mean", without_count(over_folds(results, &Estimate::mean))},
          {"std", without_count(over_folds(results, &Estimate::deviation))},
          {"leakage",
           {{"test_overlap_fraction", leakage.overlap_fraction},
            {"neighbour_accuracy", leakage.neighbour_accuracy}}}};
}

std::string in_brief(const LeakageFigures& leakage) {
  if (leakage.overlap_fraction > 0) {
    return std::format(
        "{:.1f}% of test records overlap a training record, whose label is right for {:.1f}% of "
        "them.",
        100 * leakage.overlap_fraction, 100 * leakage.neighbour_accuracy);
  }
  return "No test record overlaps a training record" +
         (leakage.left_out == 0
              ? "."
              : std::format("; for that, a fold leaves out {} records on average.",
                            leakage.left_out));
}

std::string views_in_brief(const ModelResults& results) {
  std::map<std::string, std::vector<std::string>> folds;
  for (const Json& fold : results.folds) {
    folds[describe_views(fold.value("both_strands", false), fold.value("shift", 0))].push_back(
        fold.at("fold").dump());
  }
  std::string text;
  for (const auto& [views, numbers] : folds) {
    text +=
        std::format(" {} on {}.",
                    folds.size() == 1 ? "Trained" : "Fold " + joined(numbers) + " trained", views);
  }
  return text;
}

}  // namespace

std::string describe_views(bool both_strands, int shift) {
  return std::format("{}, with {}", both_strands ? "both strands" : "the given strand",
                     shift == 0 ? "no shifts" : std::format("shifts of up to {} bases", shift));
}

LeakageFigures::LeakageFigures(const ModelResults& results)
    : overlap_fraction(results.total("/overlapping_test_records") / results.total("/test/n")),
      neighbour_accuracy(results.total("/right_by_neighbour") /
                         results.total("/overlapping_test_records")),
      left_out(std::llround(std::ceil(estimate(results.values("/left_out_records")).mean))) {}

Json summarise(const std::vector<ModelResults>& results) {
  Json entries = Json::array();
  for (const ModelResults& model : results) entries.push_back(summarise_model(model));
  return {{"format_version", kRunFormatVersion}, {"results", entries}};
}

Table fold_table(const ModelResults& results) {
  Table table{
      .title = std::format("{}, {} ({} parameters), {} split: test scores in % on {} of {} folds",
                           results.dataset, results.model, results.parameters(),
                           results.setting("split").get<std::string>(), results.folds.size(),
                           results.setting("folds").dump()),
      .rows = {with_metric_names({"fold", "records", "epochs"})},
      .note = in_brief(LeakageFigures(results)) + views_in_brief(results)};
  for (const Json& fold : results.folds) {
    table.rows.push_back(with_metrics(
        {fold.at("fold").dump(), fold.at("test").at("n").dump(), fold.at("epochs").dump()},
        fold.at("test")));
  }
  if (results.folds.size() > 1) {
    table.rows.push_back(with_metrics({"mean", "", ""}, over_folds(results, &Estimate::mean)));
    table.rows.push_back(with_metrics({"std", "", ""}, over_folds(results, &Estimate::deviation)));
  }
  return table;
}

}  // namespace hcnn
