#include "experiment/summary.hpp"

#include <format>
#include <map>

#include "experiment/run_folder.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {
namespace {

std::int64_t total(const Json& folds, const char* pointer) {
  std::int64_t sum = 0;
  for (const Json& fold : folds) sum += fold.at(Json::json_pointer(pointer)).get<std::int64_t>();
  return sum;
}

Json ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? Json() : Json(static_cast<double>(part) / static_cast<double>(whole));
}

Json without_count(const Scores& scores) {
  Json json = scores;
  json.erase("n");
  return json;
}

Json summarise_model(const std::map<int, Json>& results) {
  const Json& first = results.begin()->second;
  Json folds;
  std::vector<Scores> scores;
  for (auto [index, fold] : results) {
    for (const char* shared : {"format_version", "dataset", "model", "settings", "parameters"})
      fold.erase(shared);
    scores.push_back(fold.at("test"));
    folds.push_back(fold);
  }
  const Spread spread = spread_of(scores);
  const std::int64_t overlapping = total(folds, "/overlapping_test_records");
  return {{"dataset", first.at("dataset")},
          {"model", first.at("model")},
          {"split", first.at("settings").at("split")},
          {"parameters", first.at("parameters")},
          {"settings", first.at("settings")},
          {"folds", folds},
          {"mean", without_count(spread.mean)},
          {"std", without_count(spread.deviation)},
          {"leakage",
           {{"test_overlap_fraction", ratio(overlapping, total(folds, "/test/n"))},
            {"neighbour_accuracy", ratio(total(folds, "/right_by_neighbour"), overlapping)}}}};
}

std::string leakage_in_words(const Json& result) {
  const Json& leakage = result.at("leakage");
  if (!leakage.at("neighbour_accuracy").is_null()) {
    return std::format(
        "{:.1f}% of test records overlap a training record, whose label is right for {:.1f}% of "
        "them.\n",
        100 * leakage.at("test_overlap_fraction").get<double>(),
        100 * leakage.at("neighbour_accuracy").get<double>());
  }
  const Json& folds = result.at("folds");
  const std::int64_t left_out = divide_up(total(folds, "/left_out_records"), std::ssize(folds));
  return "No test record overlaps a training record" +
         (left_out == 0
              ? ".\n"
              : std::format("; for that, a fold leaves out {} records on average.\n", left_out));
}

Scores scores_in(Json json) {
  json["n"] = 0;
  return json;
}

}  // namespace

Json summarise(const std::vector<Json>& fold_results) {
  std::map<std::pair<std::string, std::string>, std::map<int, Json>> by_model;
  for (const Json& result : fold_results) {
    by_model[{result.at("dataset").get<std::string>(), result.at("model").get<std::string>()}]
            [result.at("fold")] = result;
  }
  Json results = Json::array();
  for (const auto& [names, folds] : by_model) results.push_back(summarise_model(folds));
  return {{"format_version", kRunFormatVersion}, {"results", results}};
}

std::string summary_table(const Json& summary) {
  std::string text;
  for (const Json& result : summary.at("results")) {
    const Json& folds = result.at("folds");
    if (!text.empty()) text += '\n';
    text +=
        std::format("{}, {} ({} parameters), {} split: test scores in % on {} of {} folds\n",
                    result.at("dataset").get<std::string>(), result.at("model").get<std::string>(),
                    result.at("parameters").dump(), result.at("split").get<std::string>(),
                    folds.size(), result.at("settings").at("folds").dump());
    std::vector<TextRow> rows{with_metric_names({"fold", "records", "epochs"})};
    for (const Json& fold : folds) {
      rows.push_back(with_metrics(
          {fold.at("fold").dump(), fold.at("test").at("n").dump(), fold.at("epochs").dump()},
          fold.at("test")));
    }
    if (folds.size() > 1) {
      for (const char* row : {"mean", "std"})
        rows.push_back(with_metrics({row, "", ""}, scores_in(result.at(row))));
    }
    text += aligned(rows) + leakage_in_words(result);
  }
  return text;
}

}  // namespace hcnn
