#include <algorithm>
#include <array>
#include <format>
#include <numeric>

#include "hcnn/report/summary.hpp"
#include "report/chart.hpp"
#include "report/markup.hpp"
#include "report/sections.hpp"

namespace hcnn {
namespace {

using Look = Series::Look;

std::string tiles(const ModelResults& results) {
  constexpr std::array kTitles{"Accuracy", "Precision", "Recall", "F1", "MCC", "AUC", "AP"};
  std::string html = "<div class=\"tiles\">";
  for (std::size_t i = 0; i < kMetrics.size(); ++i) {
    const Estimate score = results.test_score(kMetrics[i].first);
    const std::string interval =
        std::isnan(score.margin)
            ? "no interval"
            : std::format("{:.1f} to {:.1f}", 100 * (score.mean - score.margin),
                          100 * std::min(1.0, score.mean + score.margin));
    html += std::format("<div class=\"tile\">{}<b>{}</b><small>{}</small></div>", kTitles.at(i),
                        std::isnan(score.mean) ? "-" : std::format("{:.1f}", 100 * score.mean),
                        interval);
  }
  return html +
         "</div>\n<p class=\"note\">Means over folds in %, with 95% intervals; folds share "
         "training records, so these "
         "are somewhat narrow. Precision, recall, F1, AUC and AP weigh every class alike. MCC is 0 "
         "for guessing, and AUC 50.</p>\n";
}

// A line a fold for `key` of its history, and a dot on each at the epoch whose weights were kept.
void add_history(Chart& chart, const ModelResults& results, const char* key, double scale,
                 Series style, bool mark_kept) {
  Series kept{"kept", 2, Look::dots};
  Series stopped{"stopped", 6, Look::dots};
  for (const Json& fold : results.folds) {
    Series& line = chart.series.emplace_back(style);
    style.name.clear();
    for (const Json& epoch : fold.at("history"))
      line.points.push_back({epoch.at("epoch"), scale * number_in(epoch.at(key))});
    kept.points.push_back(line.points.at(fold.at("best_epoch").get<std::size_t>() - 1));
    stopped.points.push_back(line.points.back());
  }
  if (mark_kept) chart.series.insert(chart.series.end(), {stopped, kept});
}

std::string learning_curves(const ModelResults& results) {
  if (std::ranges::max(results.values("/epochs")) == 1) return "";
  Chart loss{.title = "Loss in training, a line a fold",
             .x_label = "epoch",
             .y_label = "cross-entropy",
             .whole_x = true};
  add_history(loss, results, "train_loss", 1, {"training", 0, Look::faint_line}, false);
  add_history(loss, results, "validation_loss", 1, {"validation", 1, Look::faint_line}, true);
  Chart accuracy{.title = "Validation accuracy, a line a fold",
                 .x_label = "epoch",
                 .y_label = "accuracy, %",
                 .whole_x = true};
  add_history(accuracy, results, "validation_accuracy", 100, {"validation", 1, Look::faint_line},
              true);
  return as_svg(loss) + as_svg(accuracy);
}

// Adds each class's curve `key`, averaged over the folds that have it.
std::string with_mean_curves(Chart chart, const ModelResults& results, const char* key) {
  int colour = 0;
  for (const auto& [name, first] : results.folds.front().at("details").at("curves").items()) {
    Series& mean = chart.series.emplace_back(Series{name, colour++});
    int folds = 0;
    for (const Json& fold : results.folds) {
      const Json& curves = fold.at("details").at("curves").at(name);
      if (curves.is_null()) continue;
      const std::vector<double> values = curves.at(key);
      mean.points.resize(values.size());
      ++folds;
      for (std::size_t i = 0; i < values.size(); ++i) {
        Point& point = mean.points[i];
        point = {static_cast<double>(i) / static_cast<double>(values.size() - 1),
                 point.y + (values[i] - point.y) / folds};
      }
    }
    if (std::string_view(key) == "roc") mean.points.insert(mean.points.begin(), Point{});
  }
  return as_svg(chart);
}

std::string ranking_curves(const ModelResults& results) {
  const Series diagonal{"", -1, Look::dashes, {{0, 0}, {1, 1}}};
  const Series origin{"", -1, Look::dashes, {{0, 0}}};  // so that both axes start at 0
  return with_mean_curves({"ROC: each class against the rest",
                           "false positive rate",
                           "true positive rate",
                           {diagonal}},
                          results, "roc") +
         with_mean_curves({"Precision and recall of each class", "recall", "precision", {origin}},
                          results, "precision");
}

// Whiskers are two standard errors, were the probabilities true.
std::string calibration_chart(const ModelResults& results) {
  const auto has_bins = [](const Json& fold) { return fold.at("details").contains("calibration"); };
  if (!std::ranges::all_of(results.folds, has_bins)) return "";
  constexpr double kFewestRecords = 5;
  Series dots{"test records of all folds", 0, Look::dots};
  double gap = 0;
  double lowest = 0.5;
  for (std::size_t bin = 0; bin < results.folds[0].at("details").at("calibration").size(); ++bin) {
    const auto total = [&](int field) {
      return results.total(std::format("/details/calibration/{}/{}", bin, field));
    };
    gap += std::abs(total(1) - total(2));
    if (total(0) < kFewestRecords) continue;
    const double stated = total(1) / total(0);
    lowest = std::min(lowest, stated);
    dots.points.push_back(
        {stated, total(2) / total(0), 2 * std::sqrt(stated * (1 - stated) / total(0))});
  }
  const bool balanced = results.folds[0].at("settings").value("balance", "") == "on";
  return as_svg({std::format("Calibration: off by {:.1f} points on average",
                             100 * gap / results.total("/test/n")),
                 "probability of the predicted class",
                 balanced ? "share right, classes weighing the same" : "share right",
                 {{"", -1, Look::dashes, {{lowest, lowest}, {1, 1}}}, dots}});
}

std::string confusion_matrix(const ModelResults& results) {
  const Json& classes = results.folds.front().at("details").at("classes");
  if (classes.is_null())
    return "<p class=\"note\">There are too many classes to draw a confusion matrix.</p>\n";
  std::string html =
      R"(<div class="scroll"><table class="matrix"><caption>Test records of all folds, by true and predicted class</caption><tr><th></th>)";
  for (const Json& name : classes)
    html += std::format("<th>predicted {}</th>", escaped(name.get<std::string>()));
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    std::vector<double> counts(classes.size());
    for (std::size_t i = 0; i < counts.size(); ++i)
      counts[i] = results.total(std::format("/details/confusion/{}/{}", truth, i));
    const double records = std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
    html += std::format("</tr>\n<tr><th>true {}</th>", escaped(classes[truth].get<std::string>()));
    for (const double count : counts) {
      const double share = count / records;
      html += std::format(
          R"(<td style="background: rgba(0, 114, 178, {:.2f}); color: {}">{:.0f}<br><small>{:.1f}%</small></td>)",
          share, share > 0.6 ? "#fff" : "inherit", count, 100 * share);
    }
  }
  return html + "</tr></table></div><p class=\"note\">Percentages are of the true class.</p>\n";
}

}  // namespace

std::string model_section(const ModelResults& results) {
  std::string settings;
  for (const auto& [key, value] : results.folds.front().at("settings").items())
    settings += std::format("{} = {}; ", key, value.dump());
  return tiles(results) + "<div class=\"charts\">" + learning_curves(results) +
         ranking_curves(results) + calibration_chart(results) + "</div>\n" +
         confusion_matrix(results) + as_html(fold_table(results)) +
         std::format("<p class=\"note\">{}device = {}</p>\n", escaped(settings),
                     escaped(results.folds.front().at("device").dump()));
}

}  // namespace hcnn
