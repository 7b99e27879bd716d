#include "hcnn/report/page.hpp"

#include <algorithm>
#include <format>

#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/report/paper_tables.hpp"
#include "hcnn/report/summary.hpp"
#include "report/markup.hpp"
#include "report/sections.hpp"

namespace hcnn {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.55 system-ui, sans-serif; color: #28323c; background: #fff; max-width: 980px;
       margin: 0 auto; padding: 24px 20px 60px; overflow-wrap: anywhere }
h1 { font-size: 28px; margin: 12px 0 4px }
h2 { font-size: 22px; margin: 40px 0 8px; padding-top: 16px; border-top: 2px solid #28323c }
details { border-top: 1px solid #d5dbe1; padding: 10px 0 }
summary { cursor: pointer; font-weight: 600; font-size: 17px }
summary span, .note, .tile small { color: #5b6773; font-weight: 400 }
summary span { font-size: 14px }
.note { font-size: 13px; margin: 6px 0 18px }
.callout { background: #eef7f2; border-left: 4px solid #009e73; padding: 10px 14px; margin: 14px 0 }
.callout.warn { background: #fdf3e7; border-color: #d55e00 }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(118px, 1fr)); gap: 10px; margin-top: 14px }
.tile { background: #f3f6f8; border-radius: 6px; padding: 9px 12px }
.tile b { display: block; font-size: 23px; line-height: 1.25 }
.charts { display: flex; flex-wrap: wrap; gap: 14px 20px }
svg { max-width: 100%; height: auto }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; min-width: 60% }
caption { text-align: left; font-weight: 600; padding: 8px 0 }
th, td { padding: 4px 10px; text-align: right; border-bottom: 1px solid #e3e7eb; white-space: nowrap }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.matrix td, .matrix th { text-align: center; padding: 9px 14px; border: 2px solid #fff }
code { white-space: nowrap }
pre { background: #f3f6f8; border-radius: 6px; padding: 12px; font-size: 13px; white-space: pre-wrap }
</style>
)";

std::string datasets_html(const std::vector<ModelResults>& results) {
  constexpr std::size_t kMostOpen = 2;
  std::string html;
  for (auto first = results.begin(), last = first; first != results.end(); first = last) {
    while (last != results.end() && last->dataset == first->dataset) ++last;
    html += dataset_section({first, last});
    for (auto model = first; model != last; ++model) {
      html += std::format(
          "<details{}><summary>{} <span>{} parameters; {} of {} "
          "folds</span></summary>\n{}</details>\n",
          results.size() <= kMostOpen ? " open" : "", escaped(model->model), model->parameters(),
          model->folds.size(), escaped(model->setting("folds").dump()), model_section(*model));
    }
  }
  return html;
}

std::string page(const std::filesystem::path& run, const std::vector<ModelResults>& results,
                 const std::string& opening_html) {
  std::string title = results.empty() ? "a search" : escaped(results.front().dataset);
  if (!results.empty() && results.front().dataset != results.back().dataset)
    title = "several datasets";
  const std::filesystem::path config = run / "config.toml";
  return std::format(
      "{0}<title>hcnn report: {1}</title>\n<h1>Classifying DNA sequences: {1}</h1>\n"
      "<p class=\"note\">Unless marked as validation, every score is on test records, which the "
      "model "
      "of that fold was neither trained nor stopped on. Written by hcnn.</p>"
      "\n{2}{3}<h2>Configuration</h2>\n<pre>{4}</pre>\n</html>\n",
      kHead, title, opening_html, datasets_html(results),
      std::filesystem::exists(config) ? escaped(read_file(config)) : "config.toml is missing.");
}

}  // namespace

std::string write_reports(const std::filesystem::path& run, const std::vector<Json>& fold_results,
                          const std::optional<SearchResults>& search) {
  const std::vector<ModelResults> results = group_results(fold_results);
  write_file(run / "summary.json", json_text(summarise(results)));
  const bool reproduces = std::ranges::any_of(
      fold_results, [](const Json& fold) { return fold.at("reproduces").get<bool>(); });
  std::string text;
  std::string opening_html;
  if (search) {
    write_file(run / "trials.tsv", trials_tsv(*search));
    text = as_text(trial_table(*search)) + '\n';
    opening_html = search_section(*search);
  }
  if (reproduces) {
    opening_html = "<h2>Beside the paper</h2>\n";
    for (const Table& table : paper_tables(results)) {
      text += as_text(table) + '\n';
      opening_html += as_html(table);
    }
    const std::string figure = curve_figure(results);
    opening_html += figure;
    write_file(run / "tables.txt", text);
    write_file(run / "figure4.svg", figure);
  } else {
    for (const ModelResults& model : results) text += as_text(fold_table(model)) + '\n';
  }
  write_file(run / "report.html", page(run, results, opening_html));
  return text;
}

}  // namespace hcnn
