#include <algorithm>
#include <format>

#include "hcnn/dataset/overlaps.hpp"
#include "hcnn/report/summary.hpp"
#include "report/chart.hpp"
#include "report/markup.hpp"
#include "report/sections.hpp"

namespace hcnn {
namespace {

std::string leakage_in_words(const ModelResults& results) {
  const LeakageFigures leakage(results);
  if (leakage.overlap_fraction > 0) {
    return std::format(
        "<p class=\"callout warn\"><b>These scores may reward memory.</b> {:.1f}% of the test "
        "records share {} bases or more with a training record, and simply copying that record's "
        "label is right for {:.1f}% of them. For the score to expect on new sequence, train with "
        "<code>--split overlap-free</code>.</p>\n",
        100 * leakage.overlap_fraction, kOverlapBases, 100 * leakage.neighbour_accuracy);
  }
  const std::string cost =
      leakage.left_out == 0
          ? ""
          : std::format(" To keep it so, each fold left out {} records on average.",
                        leakage.left_out);
  return std::format(
      "<p class=\"callout\"><b>No test record overlaps a training record.</b> None shares {} bases "
      "in a row with one, on "
      "either strand, so a model could not score by remembering them. Looser similarity is not "
      "checked.{}</p>\n",
      kOverlapBases, cost);
}

// `model`'s accuracy less `best`'s, on each fold that both have run.
std::vector<double> differences(const ModelResults& model, const ModelResults& best) {
  std::vector<double> gaps;
  for (const Json& fold : model.folds) {
    for (const Json& other : best.folds) {
      if (fold.at("fold") == other.at("fold"))
        gaps.push_back(number_in(fold.at("test").at("accuracy")) -
                       number_in(other.at("test").at("accuracy")));
    }
  }
  return gaps;
}

std::string with_margin(const Estimate& figure) {
  return per_cent(figure.mean) +
         (std::isnan(figure.margin) ? "" : " \u00b1 " + per_cent(figure.margin));
}

std::string comparison(std::span<const ModelResults> models) {
  std::vector<const ModelResults*> ranked;
  for (const ModelResults& model : models) ranked.push_back(&model);
  std::ranges::stable_sort(ranked, std::greater(), [](const ModelResults* model) {
    return model->test_score("accuracy").mean;
  });
  const ModelResults& best = *ranked.front();
  Table table{.title = "The models on the same folds, in %",
              .rows = {{"model", "accuracy", "MCC", "AUC", "accuracy less " + best.model + "'s",
                        "folds won", "time a fold"}},
              .note =
                  "\u00b1 gives the 95% interval over folds. Differences are taken fold by fold; "
                  "where the interval of one "
                  "includes zero, these folds cannot tell the two models apart."};
  Chart chart{.title = "Accuracy of each fold",
              .y_label = "test accuracy, %",
              .series = {{"a fold", -1, Series::Look::dots},
                         {"mean and 95% interval", 0, Series::Look::dots}},
              .width = std::max(460, 74 + 108 * static_cast<int>(models.size()))};
  for (const ModelResults* model : ranked) {
    const Estimate accuracy = model->test_score("accuracy");
    const std::vector<double> gaps = differences(*model, best);
    const auto won = std::ranges::count_if(gaps, [](double gap) { return gap > 0; });
    table.rows.push_back(
        {model->model, with_margin(accuracy), with_margin(model->test_score("mcc")),
         with_margin(model->test_score("auc")), model == &best ? "" : with_margin(estimate(gaps)),
         model == &best ? "" : std::format("{} of {}", won, gaps.size()),
         clock_time(estimate(model->values("/train_seconds")).mean)});
    const auto x = static_cast<double>(chart.categories.size());
    chart.categories.push_back(model->model);
    for (const double value : model->values("/test/accuracy"))
      chart.series[0].points.push_back({x - 0.1, 100 * value});
    chart.series[1].points.push_back({x + 0.1, 100 * accuracy.mean, 100 * accuracy.margin});
  }
  return as_html(table) + as_svg(chart);
}

}  // namespace

std::string dataset_section(std::span<const ModelResults> models) {
  const ModelResults& fullest = *std::ranges::max_element(
      models, {}, [](const ModelResults& model) { return model.folds.size(); });
  const std::string split = fullest.setting("split");
  return std::format(
             "<h2>{}</h2>\n<p>{} records in {} classes, {}. Always naming the commonest class "
             "would be "
             "right for {}% of them.</p>\n",
             escaped(fullest.dataset), fullest.setting("records").get<std::int64_t>(),
             fullest.setting("classes").get<int>(),
             split == "given" ? "split as they were given"
                              : std::format("dealt to {} folds by the {} split",
                                            fullest.setting("folds").get<int>(), escaped(split)),
             per_cent(fullest.setting("commonest-class-share"))) +
         leakage_in_words(fullest) + (models.size() > 1 ? comparison(models) : "");
}

}  // namespace hcnn
