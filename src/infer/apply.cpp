#include "hcnn/infer/apply.hpp"

#include <algorithm>

#include "hcnn/base/names.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {

std::int64_t write_predictions(const Predictor& predictor, RecordReader& reader, std::ostream& out,
                               Progress& progress) {
  PredictionTable table(out, predictor.spec().classes, reader.has_labels());
  std::int64_t records = 0;
  progress.begin("predicting");
  predictor.predict_each(reader, [&](const Record& record, std::span<const float> probabilities) {
    table.add(record.name, probabilities, record.label);
    progress.update(++records);
  });
  return records;
}

Scores evaluate(const Predictor& predictor, RecordReader& reader, Progress& progress) {
  const std::vector<std::string>& classes = predictor.spec().classes;
  Probabilities all{.classes = static_cast<int>(classes.size())};
  std::vector<std::int32_t> labels;
  progress.begin("evaluating");
  predictor.predict_each(reader, [&](const Record& record, std::span<const float> probabilities) {
    require_label(reader, record);
    const auto label = std::ranges::find(classes, record.label);
    if (label == classes.end()) {
      refuse("{}: the label {} is not a class of the model; use its classes, {}",
             reader.place_of(record), shown(record.label), shown(joined(classes)));
    }
    labels.push_back(static_cast<std::int32_t>(label - classes.begin()));
    all.values.insert(all.values.end(), probabilities.begin(), probabilities.end());
    progress.update(std::ssize(labels));
  });
  return score(all, labels);
}

}  // namespace hcnn
