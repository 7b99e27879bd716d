#include "commands.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/report/describe.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {
namespace {

namespace fs = std::filesystem;

struct EncodeOptions {
  std::vector<fs::path> plain;
  std::vector<Input> of_classes;
  std::array<std::vector<std::string>, 3> of_parts;
  Inputs inputs;
  fs::path output;
  bool each = false;
  bool negatives = false;
  std::uint64_t seed = 0;
  EncodingChoice encoding;
  Existing existing = Existing::keep;
  std::optional<int> threads;
};

std::vector<Input> files_of(const EncodeOptions& options) {
  std::vector<Input> files(options.plain.size());
  std::ranges::transform(options.plain, files.begin(),
                         [](const fs::path& path) { return Input{path}; });
  files.insert(files.end(), options.of_classes.begin(), options.of_classes.end());
  for (const Part part : {Part::training, Part::validation, Part::test}) {
    for (const std::string& text : options.of_parts.at(static_cast<std::size_t>(part))) {
      files.push_back(text.find('=') == std::string::npos || fs::exists(text)
                          ? Input{text}
                          : cli::class_input(text));
      files.back().part = part;
    }
  }
  if (files.empty()) refuse("give INPUT, --class or --train; see 'hcnn-preprocess encode --help'");
  return files;
}

void encode_into(const fs::path& output, std::vector<Input> files, const EncodeOptions& options) {
  const Stopwatch stopwatch;
  Progress progress(true);
  const Dataset dataset = collect_dataset(
      {std::move(files), options.inputs.columns, options.inputs.genome},
      {.encoding = options.encoding,
       .negatives_seed = options.negatives ? std::optional(options.seed) : std::nullopt,
       .say = [&](const std::string& text) { progress.say(text); }});
  write_dataset(output, dataset, options.existing);
  progress.say(std::format("{}: {} ({})", output.string(), describe_briefly(dataset),
                           time_and_memory(stopwatch)));
}

void encode(const EncodeOptions& options) {
  if (options.threads) set_thread_count(*options.threads);
  const std::vector<Input> files = files_of(options);
  if (!options.each) {
    encode_into(options.output, files, options);
    return;
  }
  require_distinct_names(options.plain);
  for (const Input& file : files)
    encode_into(options.output / (dataset_name(file.path) + ".h5"), {file}, options);
}

cli::Action declare(CLI::App& app) {
  const auto options = std::make_shared<EncodeOptions>();
  CLI::Option* const plain = app.add_option("INPUT", options->plain,
                                            "Labelled records, plain or gzip; - is standard input");
  app.add_option("-o,--out", options->output, "The dataset file; with --each, a folder")
      ->required();
  CLI::Option* const each = app.add_flag("--each", options->each, "Make one dataset of each input");
  CLI::Option* const classes = cli::add_class_option(app, options->of_classes)->excludes(each);
  cli::add_force_flag(app, options->existing);
  cli::add_threads_option(app, options->threads);

  app.option_defaults()->group("A given split: files, or NAME=FILE for one class");
  CLI::Option* const train = app.add_option("--train", options->of_parts[0], "Records to train on");
  app.add_option("--validation", options->of_parts[1], "Records to stop on [some of --train]")
      ->needs(train);
  train->needs(app.add_option("--test", options->of_parts[2], "Records to score")->needs(train));
  train->excludes(plain, each, classes);

  app.option_defaults()->group("Intervals");
  app.add_flag("--negatives", options->negatives, "Draw a GC-matched negative for each interval")
      ->needs(cli::add_genome_option(app, options->inputs.genome));
  app.add_option("--seed", options->seed, "Of the negatives [0]");
  cli::add_window_options(app, options->encoding);
  cli::add_curve_option(app, options->encoding);
  cli::add_column_options(app, options->inputs.columns);
  return [options] { encode(*options); };
}

}  // namespace

cli::Command encode_command() {
  return {
      .name = "encode",
      .summary = "Write labelled records to an HDF5 dataset",
      .examples =
          "  hcnn-preprocess encode H3.txt.gz -o H3.h5\n"
          "  hcnn-preprocess encode --class promoter=a.fa other=b.fa -o promoters.h5\n"
          "  hcnn-preprocess encode peaks.narrowPeak --genome hg38.fa.gz --negatives -o peaks.h5\n"
          "  hcnn-preprocess encode --train train.csv --validation dev.csv --test test.csv -o "
          "given.h5\n"
          "  hcnn-preprocess encode --each a.csv b.tsv --k 3 -o datasets\n",
      .declare = declare};
}

}  // namespace hcnn
