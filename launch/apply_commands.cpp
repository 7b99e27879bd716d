#include <iostream>

#include "commands.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/infer/apply.hpp"
#include "hcnn/nn/runtime.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {
namespace {

struct ApplyOptions {
  std::filesystem::path model;
  std::filesystem::path input;
  Columns columns;
  nn::DeviceOptions device;
  std::filesystem::path output = "-";
  Existing existing = Existing::keep;
  bool json = false;
};

std::shared_ptr<ApplyOptions> add_apply_options(CLI::App& app) {
  auto options = std::make_shared<ApplyOptions>();
  app.add_option("MODEL", options->model,
                 "A model.safetensors, or a folder above several: their mean")
      ->required();
  app.add_option("INPUT", options->input,
                 "Records, plain or gzip, or a dataset; - is standard input")
      ->required();
  add_device_options(app, options->device);
  app.option_defaults()->group("OPTIONS");
  cli::add_column_options(app, options->columns);
  return options;
}

// Opens the model and the input, calls use(predictor, reader, progress), which returns the number
// of records, and closes with a line on the run.
template <class Use>
void apply(const ApplyOptions& options, const Use& use) {
  const Stopwatch stopwatch;
  const nn::Runtime runtime = nn::start_runtime(options.device, *solo_communicator());
  Progress progress(true);
  const Predictor predictor(options.model, runtime.device);
  const std::int64_t records =
      use(predictor, *open_records(options.input, options.columns), progress);
  const std::string models = predictor.members() == 1
                                 ? "one model"
                                 : std::format("the mean of {} models", predictor.members());
  progress.say(std::format("{} records by {} on {} in {}", records, models, runtime.description,
                           time_and_memory(stopwatch)));
}

void predict_file(const ApplyOptions& options) {
  apply(options, [&](const Predictor& predictor, RecordReader& reader, Progress& progress) {
    // A bar would be drawn through a table that goes to the terminal.
    Progress silent(false);
    std::int64_t records = 0;
    write_stream(options.output, options.existing, [&](std::ostream& out) {
      records =
          write_predictions(predictor, reader, out, options.output == "-" ? silent : progress);
    });
    return records;
  });
}

void evaluate_file(const ApplyOptions& options) {
  Scores scores;
  apply(options, [&](const Predictor& predictor, RecordReader& reader, Progress& progress) {
    scores = evaluate(predictor, reader, progress);
    return scores.n;
  });
  std::cout << (options.json
                    ? json_text(scores)
                    : as_text({.rows = {with_metric_names({"records"}),
                                        with_metrics({std::to_string(scores.n)}, scores)}}));
}

}  // namespace

cli::Command predict_command() {
  return {.name = "predict",
          .summary = "Write each record's class probabilities",
          .examples = "  hcnn predict runs/H3 new.csv -o new.tsv\n",
          .declare = [](CLI::App& app) -> cli::Action {
            const auto options = add_apply_options(app);
            app.add_option("-o,--out", options->output, "The table [standard output]");
            cli::add_force_flag(app, options->existing);
            return [options] { predict_file(*options); };
          }};
}

cli::Command evaluate_command() {
  return {
      .name = "evaluate",
      .summary = "Score a model on labelled records that it was not trained on",
      .examples = "  hcnn evaluate runs/H3/H3/hcnn/fold-0/model.safetensors held-out.csv --json\n",
      .declare = [](CLI::App& app) -> cli::Action {
        const auto options = add_apply_options(app);
        app.add_flag("--json", options->json, "Print JSON, with fractions and not per cent");
        return [options] { evaluate_file(*options); };
      }};
}

}  // namespace hcnn
