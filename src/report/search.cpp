#include "hcnn/report/search.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "hcnn/base/names.hpp"
#include "hcnn/report/results.hpp"
#include "report/chart.hpp"
#include "report/markup.hpp"

namespace hcnn {
namespace {

std::string plain(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

TextRow with_setting_names(TextRow row, const SearchResults& results) {
  for (const auto& [name, law] : results.space.items()) row.push_back(name);
  return row;
}

TextRow with_settings(TextRow row, const SearchResults& results, const Json& trial) {
  for (const auto& [name, law] : results.space.items())
    row.push_back(plain(trial.at("settings").at(name)));
  return row;
}

// Such as "0-3, 7".
std::string in_runs(const std::vector<int>& numbers) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(numbers[first])
                                 : std::format("{}-{}", numbers[first], numbers[last]));
  }
  return joined(runs);
}

Chart chart_of(const SearchResults& results, const std::string& name, const Json& law) {
  const bool logarithmic = law.contains("log-uniform");
  Chart chart{.title = name,
              .x_label = logarithmic ? "log10 of " + name : name,
              .y_label = "validation accuracy, %",
              .series = {{.look = Series::Look::dots},
                         {.name = "best", .colour = 1, .look = Series::Look::dots}},
              .whole_x = law.contains("integer")};
  for (const Json& choice : law.value("choice", Json::array()))
    chart.categories.push_back(plain(choice));
  const std::vector<int> ranking = results.ranking();
  for (const int number : ranking) {
    const Json& trial = results.trials.at(number);
    const Json& value = trial.at("settings").at(name);
    const Json& values = law.front();
    double x = 0;
    if (chart.categories.empty()) {
      x = logarithmic ? std::log10(value.get<double>()) : value.get<double>();
    } else {
      x = static_cast<double>(std::ranges::find(values, value) - values.begin());
    }
    chart.series[number == ranking.front() ? 1 : 0].points.push_back(
        {x, 100 * trial.at("validation_accuracy").get<double>()});
  }
  return chart;
}

}  // namespace

std::vector<int> SearchResults::ranking() const {
  std::vector<int> numbers;
  for (const auto& [number, trial] : trials) {
    if (!trial.contains("failure")) numbers.push_back(number);
  }
  std::ranges::stable_sort(numbers, {}, [&](int number) {
    const Json& trial = trials.at(number);
    return std::pair(-trial.at("validation_accuracy").get<double>(),
                     trial.at("validation_loss").get<double>());
  });
  return numbers;
}

std::vector<int> SearchResults::missing() const {
  std::vector<int> numbers;
  for (int number = 0; number < wanted; ++number) {
    if (!trials.contains(number)) numbers.push_back(number);
  }
  return numbers;
}

SearchResults read_search(const std::filesystem::path& run, const std::vector<Json>& fresh) {
  const Json plan = read_record(run / kSearchFile);
  SearchResults results{.wanted = plan.at("trials"), .space = Json::object()};
  for (const auto& [name, value] : plan.at("settings").items()) {
    if (value.is_object()) results.space[name] = value;
  }
  for (const Json& trial : read_results(run, "trial-")) results.trials[trial.at("trial")] = trial;
  for (const Json& trial : fresh) results.trials[trial.at("trial")] = trial;
  return results;
}

Table trial_table(const SearchResults& results) {
  constexpr std::size_t kMostRows = 10;
  const std::vector<int> ranking = results.ranking();
  Table table{.title = std::format("The best {} of {} trials, by validation accuracy in %",
                                   std::min(kMostRows, ranking.size()), results.trials.size()),
              .rows = {with_setting_names({"trial", "accuracy", "loss"}, results)}};
  for (std::size_t place = 0; place < std::min(kMostRows, ranking.size()); ++place) {
    const Json& trial = results.trials.at(ranking[place]);
    table.rows.push_back(
        with_settings({std::to_string(ranking[place]), per_cent(trial.at("validation_accuracy")),
                       std::format("{:.4f}", trial.at("validation_loss").get<double>())},
                      results, trial));
  }
  std::vector<int> failed;
  for (const auto& [number, trial] : results.trials) {
    if (trial.contains("failure")) failed.push_back(number);
  }
  table.note = "The best of many validation scores is partly luck; the winner's test score is not.";
  if (!failed.empty()) table.note += "\nFailed trials: " + in_runs(failed) + '.';
  if (!results.missing().empty())
    table.note += "\nMissing trials: " + in_runs(results.missing()) + '.';
  return table;
}

std::string trials_tsv(const SearchResults& results) {
  const TextRow figures{"validation_accuracy", "validation_loss", "epochs", "parameters",
                        "train_seconds"};
  TextRow header{"trial", "status", "rank"};
  header.insert(header.end(), figures.begin(), figures.end());
  header = with_setting_names(header, results);
  const std::vector<int> ranking = results.ranking();
  std::map<int, TextRow> rows;
  for (const int number : results.missing()) rows[number] = {std::to_string(number), "missing"};
  for (const auto& [number, trial] : results.trials) {
    const bool failed = trial.contains("failure");
    TextRow row{
        std::to_string(number), failed ? "failed" : "finished",
        failed ? "" : std::to_string(std::ranges::find(ranking, number) - ranking.begin() + 1)};
    for (const std::string& figure : figures) row.push_back(plain(trial.value(figure, Json(""))));
    rows[number] = with_settings(row, results, trial);
  }
  std::string text = joined(header, "\t") + '\n';
  for (auto& [number, row] : rows) {
    row.resize(header.size());
    text += joined(row, "\t") + '\n';
  }
  return text;
}

std::string search_section(const SearchResults& results) {
  std::string html =
      "<h2>Search</h2>\n" + as_html(trial_table(results)) + "<div class=\"charts\">\n";
  for (const auto& [name, law] : results.space.items())
    html += as_svg(chart_of(results, name, law));
  return html + "</div>\n";
}

}  // namespace hcnn
