#include <iostream>

#include "commands.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/report/describe.hpp"
#include "hcnn/report/picture.hpp"

namespace hcnn {
namespace {

struct InspectOptions {
  std::filesystem::path data;
  bool json = false;
  std::filesystem::path svg;
  std::string record = "1";
  std::int64_t window = 1;
  Existing existing = Existing::keep;
};

// A name wins over a number.
std::int64_t find_record(const Dataset& dataset, const InspectOptions& options) {
  for (const bool by_name : {true, false}) {
    for (std::int64_t i = 0; i < dataset.records(); ++i) {
      if (by_name ? dataset.names[i] == options.record : std::to_string(i + 1) == options.record)
        return i;
    }
  }
  refuse("{}: has no record {}; give --record a name, or a number from 1 to {}",
         options.data.string(), shown(options.record), dataset.records());
}

void draw(const Dataset& dataset, const InspectOptions& options) {
  const std::int64_t record = find_record(dataset, options);
  const std::string_view bases = dataset.sequences[record];
  const std::int64_t windows = window_count(dataset.encoding, std::ssize(bases));
  if (options.window < 1 || options.window > windows)
    refuse("give --window from 1 to {} for record {}", windows, shown(options.record));
  const std::string title =
      std::format("{}, class {}, window {} of {}", dataset.names[record],
                  dataset.classes[dataset.labels[record]], options.window, windows);
  write_stream(options.svg, options.existing, [&](std::ostream& out) {
    out << draw_window(title, window_of(dataset.encoding, bases, options.window - 1),
                       dataset.encoding);
  });
}

void inspect(const InspectOptions& options) {
  const Dataset dataset = read_dataset(options.data);
  read_images(options.data, dataset.sequences, dataset.encoding);  // for their checksums
  if (!options.svg.empty()) {
    draw(dataset, options);
    return;
  }
  const Json facts = describe(dataset);
  if (options.json) {
    std::cout << json_text(facts);
    return;
  }
  for (const auto& [name, value] : facts.items()) {
    std::cout << std::format("{:<22} {}\n", name,
                             value.is_string() ? value.get<std::string>() : value.dump());
  }
}

cli::Action declare(CLI::App& app) {
  const auto options = std::make_shared<InspectOptions>();
  app.add_option("DATA", options->data, "A dataset file")->required();
  CLI::Option* const svg =
      app.add_option("--svg", options->svg, "Draw a record's image into this file");
  app.add_option("--record", options->record,
                 "The record to draw: its name, or its number from 1 [1]")
      ->needs(svg);
  app.add_option("--window", options->window, "Which window of a long record, from 1 [1]")
      ->needs(svg);
  app.add_flag("--json", options->json, "Print JSON")->excludes(svg);
  cli::add_force_flag(app, options->existing);
  return [options] { inspect(*options); };
}

}  // namespace

cli::Command inspect_command() {
  return {.name = "inspect",
          .summary = "Check a dataset and say what it holds",
          .examples =
              "  hcnn-preprocess inspect H3.h5 --json\n"
              "  hcnn-preprocess inspect H3.h5 --record 12 --svg record.svg\n",
          .declare = declare};
}

}  // namespace hcnn
