#include "hcnn/report/paper_tables.hpp"

#include <algorithm>
#include <functional>

#include "hcnn/base/names.hpp"
#include "hcnn/dataset/paper.hpp"
#include "hcnn/sequence/curve.hpp"
#include "report/chart.hpp"

namespace hcnn {
namespace {

// The models of Figure 4, and what it calls them.
constexpr std::array kMappedModels{"hcnn", "hcnn-reshape", "hcnn-snake", "hcnn-diag-snake",
                                   "seq-hcnn"};
constexpr std::array kMappings{"hilbert", "reshape", "snake", "diag-snake", "1-d sequence"};

constexpr std::string_view kMarkNote =
    "* Not the paper's number of records, so not comparable with its figures.";

// A dataset's line of a table.
struct Line {
  std::string name;  // marked, if it is not the paper's data
  const PaperDataset* paper;
  std::vector<const ModelResults*> models;

  [[nodiscard]] const ModelResults* find(std::string_view model) const {
    const auto found = std::ranges::find(models, model, &ModelResults::model);
    return found == models.end() ? nullptr : *found;
  }
};

// In the paper's order, then any others.
std::vector<Line> lines_of(const std::vector<ModelResults>& results) {
  std::vector<Line> lines;
  for (const ModelResults& model : results) {
    if (lines.empty() || lines.back().models.front()->dataset != model.dataset) {
      const PaperDataset* const paper = find_paper_dataset(model.dataset);
      const bool whole = paper != nullptr && model.setting("records") == paper->records;
      lines.push_back({model.dataset + (whole ? "" : "*"), paper});
    }
    lines.back().models.push_back(&model);
  }
  std::ranges::stable_sort(
      lines, {}, [](const Line& line) { return std::pair(line.paper == nullptr, line.paper); });
  return lines;
}

std::string accuracy_of(const ModelResults& model) {
  const Estimate accuracy = model.test_score("accuracy");
  const std::string spread =
      model.folds.size() > 1 ? " \u00b1 " + per_cent(accuracy.deviation) : "";
  const bool all_folds = model.setting("folds") == model.folds.size();
  return per_cent(accuracy.mean) + spread +
         (all_folds ? "" : std::format(" [{}]", model.folds.size()));
}

using Ours = std::function<std::string(const ModelResults&)>;

// A row for each dataset and a column for each model. published(dataset, column) goes in brackets.
Table by_model(std::string title, const std::vector<Line>& lines,
               std::span<const char* const> models, const Ours& ours,
               const std::function<std::string(const PaperDataset&, std::size_t)>& published = {}) {
  Table table{.title = std::move(title), .rows = {{"dataset"}}};
  table.rows[0].insert(table.rows[0].end(), models.begin(), models.end());
  for (const Line& line : lines) {
    TextRow& row = table.rows.emplace_back(TextRow{line.name});
    for (std::size_t column = 0; column < models.size(); ++column) {
      const ModelResults* const model = line.find(models[column]);
      row.push_back(model != nullptr ? ours(*model) : "-");
      if (published && line.paper != nullptr)
        row.back() += std::format(" ({})", published(*line.paper, column));
    }
    if (line.name.ends_with('*')) table.note = kMarkNote;
  }
  return table;
}

Table ranking_table(const std::vector<Line>& lines) {
  constexpr std::array kColumns{"recall", "precision", "ap", "auc"};
  Table table{.title = "Table 5. Recall, precision, AP and AUC in %: ours (the paper's)",
              .rows = {{"dataset, model", "recall", "precision", "AP", "AUC"}}};
  for (const Line& line : lines) {
    for (const std::size_t side : {0, 1}) {
      const ModelResults* const model = line.find(side == 0 ? "seq-hcnn" : "hcnn");
      if (model == nullptr) continue;
      TextRow& row = table.rows.emplace_back(TextRow{line.name + ", " + model->model});
      for (std::size_t column = 0; column < kColumns.size(); ++column) {
        row.push_back(per_cent(model->test_score(kColumns[column]).mean));
        if (line.paper != nullptr)
          row.back() += std::format(" ({:.2f})", line.paper->ranking[2 * column + side]);
      }
    }
  }
  return table;
}

}  // namespace

Table curve_measure_table() {
  constexpr std::array kLengths{16, 64, 256, 1024, 4096};
  constexpr std::array<std::pair<Curve, std::array<int, 5>>, 4> kPublishedHundredths{{
      {Curve::reshape, {22, 18, 16, 16, 15}},
      {Curve::snake, {28, 20, 17, 16, 16}},
      {Curve::diag_snake, {22, 17, 16, 15, 15}},
      {Curve::hilbert, {30, 24, 22, 21, 21}},
  }};
  Table table{.title = "Table 6. Gamma by curve and length: ours (the paper's)",
              .rows = {{"curve"}},
              .note =
                  "Gamma is the mean over the maximum of sequence distance times image distance. "
                  "Higher is better."};
  for (const int length : kLengths) table.rows[0].push_back(std::to_string(length));
  for (const auto& [curve, published] : kPublishedHundredths) {
    TextRow& row = table.rows.emplace_back(TextRow{name_of(curve)});
    for (std::size_t i = 0; i < kLengths.size(); ++i) {
      row.push_back(std::format("{:.3f} (0.{})", long_range_measure(lay_out(curve, kLengths[i])),
                                published[i]));
    }
  }
  return table;
}

std::vector<Table> paper_tables(const std::vector<ModelResults>& results) {
  const std::vector<Line> lines = lines_of(results);
  Table curves = by_model("Figure 4. HCNN's accuracy in % with each mapping", lines, kMappedModels,
                          accuracy_of);
  std::ranges::copy(kMappings, curves.rows[0].begin() + 1);
  return {by_model("Table 3. Accuracy in %: ours \u00b1 std [folds run, if not all] (the paper's)",
                   lines, kPaperModels, accuracy_of,
                   [](const PaperDataset& paper, std::size_t column) {
                     return std::format("{:.2f}", paper.accuracy[column]);
                   }),
          by_model(
              "Table 4. Training time of a fold, min:sec: ours (the paper's, on a Titan X)", lines,
              std::span(kPaperModels).subspan(1),
              [](const ModelResults& model) {
                return clock_time(estimate(model.values("/train_seconds")).mean);
              },
              [](const PaperDataset& paper, std::size_t column) { return paper.time[column]; }),
          ranking_table(lines), curve_measure_table(), curves};
}

std::string curve_figure(const std::vector<ModelResults>& results) {
  const std::vector<Line> lines = lines_of(results);
  Chart chart{.title = "Figure 4. HCNN with each mapping, and 95% intervals over folds",
              .y_label = "test accuracy, %",
              .width = std::max(620, 74 + 80 * static_cast<int>(lines.size()))};
  for (const Line& line : lines) chart.categories.push_back(line.name);
  for (int i = 0; i < std::ssize(kMappings); ++i) {
    Series& series = chart.series.emplace_back(Series{kMappings[i], i, Series::Look::dots});
    for (int x = 0; x < std::ssize(lines); ++x) {
      const ModelResults* const model = lines[x].find(kMappedModels[i]);
      if (model == nullptr) continue;
      const Estimate accuracy = model->test_score("accuracy");
      series.points.push_back({x + (i - 2) * 0.13, 100 * accuracy.mean, 100 * accuracy.margin});
    }
  }
  return as_svg(chart);
}

}  // namespace hcnn
