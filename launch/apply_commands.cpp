// The commands that apply a model to records.
#include <iostream>

#include "applying.hpp"
#include "hcnn/infer/apply.hpp"
#include "hcnn/infer/explain.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {
namespace {

struct RecordOptions : Applying {
  Inputs inputs;
  bool json = false;
  Explaining explaining;
  std::string label;
};

void predict_file(const RecordOptions& options) {
  options.write([&](const Predictor& predictor, std::ostream& out, Progress& progress) {
    return with_records(options.inputs, predictor, progress, [&](RecordReader& reader) {
      return write_predictions(predictor, reader, out, progress);
    });
  });
}

void evaluate_files(const RecordOptions& options) {
  if (options.inputs.files.empty()) refuse("give INPUT or --class; see 'hcnn evaluate --help'");
  Scores scores;
  options.run([&](const Predictor& predictor, Progress& progress) {
    return with_records(options.inputs, predictor, progress, [&](RecordReader& reader) {
      scores = evaluate(predictor, reader, progress);
      return scores.n;
    });
  });
  std::cout << (options.json
                    ? json_text(scores)
                    : as_text({.rows = {with_metric_names({"records"}),
                                        with_metrics({std::to_string(scores.n)}, scores)}}));
}

void explain_file(const RecordOptions& options) {
  options.run([&](const Predictor& predictor, Progress& progress) {
    Explaining explaining = options.explaining;
    if (!options.label.empty()) explaining.label = class_named(predictor, options.label);
    return with_records(options.inputs, predictor, progress, [&](RecordReader& reader) {
      return explain(predictor, reader, explaining, progress);
    });
  });
}

}  // namespace

cli::Command predict_command() {
  return {.name = "predict",
          .summary = "Write each record's class probabilities",
          .examples =
              "  hcnn predict runs/H3 new.csv -o new.tsv\n"
              "  hcnn predict runs/peaks candidates.bed --genome hg38.fa.gz\n",
          .declare = [](CLI::App& app) -> cli::Action {
            const auto options = std::make_shared<RecordOptions>();
            options->add_model_options(app);
            add_record_options(app, options->inputs)->required();
            options->add_output_options(app, "The table [standard output]");
            return [options] { predict_file(*options); };
          }};
}

cli::Command evaluate_command() {
  return {.name = "evaluate",
          .summary = "Score a model on labelled records that it was not trained on",
          .examples =
              "  hcnn evaluate runs/H3/H3/hcnn/fold-0/model.safetensors held-out.csv --json\n"
              "  hcnn evaluate runs/promoters --class promoter=a.fa other=b.fa\n",
          .declare = [](CLI::App& app) -> cli::Action {
            const auto options = std::make_shared<RecordOptions>();
            options->add_model_options(app);
            add_record_options(app, options->inputs);
            cli::add_class_option(app, options->inputs.files);
            app.add_flag("--json", options->json, "Print JSON, with fractions and not per cent");
            return [options] { evaluate_files(*options); };
          }};
}

cli::Command explain_command() {
  return {.name = "explain",
          .summary = "Weigh each base of each record, in tables, logos and images",
          .examples =
              "  hcnn explain runs/H3 few.fa -o why\n"
              "  hcnn explain runs/peaks many.bed --genome hg38.fa.gz --method gradient -o why\n",
          .declare = [](CLI::App& app) -> cli::Action {
            const auto options = std::make_shared<RecordOptions>();
            Explaining& explaining = options->explaining;
            options->add_model_options(app);
            add_record_options(app, options->inputs)->required();
            app.add_option("-o,--out", explaining.folder, "The folder to write into")->required();
            cli::add_force_flag(app, explaining.existing);
            app.add_option("--class", options->label,
                           "The class to explain [each record's predicted class]");
            cli::add_choices(app, "--method", explaining.methods,
                             "mutagenesis predicts three sequences for each base [both]");
            app.add_option("--pictures", explaining.pictures,
                           "How many of the first records to draw")
                ->check(CLI::NonNegativeNumber)
                ->capture_default_str();
            return [options] { explain_file(*options); };
          }};
}

}  // namespace hcnn
