#include "hcnn/report/tables.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>

namespace hcnn {

PredictionTable::PredictionTable(std::ostream& out, std::vector<std::string> classes, bool labelled)
    : out_(&out), classes_(std::move(classes)), labelled_(labelled) {
  out << "id\tpredicted";
  for (const std::string& name : classes_) out << "\tp_" << name;
  out << (labelled ? "\tlabel\n" : "\n");
}

void PredictionTable::add(std::string_view id, std::span<const float> probabilities,
                          std::string_view label) {
  std::string row = std::format("{}\t{}", id, classes_[predicted_class(probabilities)]);
  for (const float probability : probabilities)
    std::format_to(std::back_inserter(row), "\t{}", probability);
  if (labelled_) row.append("\t").append(label);
  *out_ << row << '\n';
}

std::string as_text(const Table& table) {
  const auto letters = [](const std::string& cell) {
    return static_cast<std::size_t>(
        std::ranges::count_if(cell, [](char byte) { return (byte & 0xc0) != 0x80; }));
  };
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const TextRow& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letters(row[i]));
  }
  std::string text = table.title.empty() ? "" : table.title + '\n';
  for (const TextRow& row : table.rows) {
    text.append(row.front()).append(widths.front() - letters(row.front()), ' ');
    for (std::size_t i = 1; i < row.size(); ++i)
      text.append(2 + widths[i] - letters(row[i]), ' ').append(row[i]);
    text += '\n';
  }
  return table.note.empty() ? text : text + table.note + '\n';
}

std::string per_cent(double fraction) {
  return std::isnan(fraction) ? "-" : std::format("{:.2f}", 100 * fraction);
}

TextRow with_metric_names(TextRow start) {
  for (const auto& [name, metric] : kMetrics) start.emplace_back(name);
  return start;
}

TextRow with_metrics(TextRow start, const Scores& scores) {
  for (const auto& [name, metric] : kMetrics) start.push_back(per_cent(scores.*metric));
  return start;
}

std::string clock_time(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole < 3600) return std::format("{}:{:02}", whole / 60, whole % 60);
  return std::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace hcnn
