#include "commands.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/report/describe.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

struct EncodeOptions {
  std::vector<fs::path> inputs;
  fs::path output;
  bool each = false;
  EncodingChoice encoding;
  Columns columns;
  Existing existing = Existing::keep;
  std::optional<int> threads;
};

void encode_into(const fs::path& output, std::span<const fs::path> inputs,
                 const EncodeOptions& options) {
  const Stopwatch stopwatch;
  const Dataset dataset = collect_dataset(inputs, options.columns, options.encoding);
  write_dataset(output, dataset, options.existing);
  Progress(true).say(std::format("{}: {} ({})", output.string(), describe_briefly(dataset),
                                 time_and_memory(stopwatch)));
}

void encode(const EncodeOptions& options) {
  if (options.threads) set_thread_count(*options.threads);
  if (!options.each) {
    encode_into(options.output, options.inputs, options);
    return;
  }
  require_distinct_names(options.inputs);
  for (const fs::path& input : options.inputs) {
    encode_into(options.output / (dataset_name(input) + ".h5"), {&input, 1}, options);
  }
}

cli::Action declare(CLI::App& app) {
  const auto options = std::make_shared<EncodeOptions>();
  app.add_option("INPUT", options->inputs, "Labelled records, plain or gzip; - is standard input")
      ->required();
  app.add_option("-o,--out", options->output, "The dataset file; with --each, a folder")
      ->required();
  app.add_flag("--each", options->each, "Make one dataset of each input");
  cli::add_force_flag(app, options->existing);
  cli::add_threads_option(app, options->threads);
  cli::add_window_options(app, options->encoding);
  cli::add_curve_option(app, options->encoding);
  cli::add_column_options(app, options->columns);
  return [options] { encode(*options); };
}

}  // namespace

cli::Command encode_command() {
  return {.name = "encode",
          .summary = "Write labelled records to an HDF5 dataset",
          .examples =
              "  hcnn-preprocess encode H3.txt.gz -o H3.h5\n"
              "  hcnn-preprocess encode --each a.csv b.tsv --k 3 -o datasets\n",
          .declare = declare};
}

}  // namespace hcnn
