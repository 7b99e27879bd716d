#include "applying.hpp"

#include "hcnn/io/text.hpp"

namespace hcnn {

void Applying::add_model_options(CLI::App& app) {
  app.add_option("MODEL", model, "A model.safetensors, or a folder above several: their mean")
      ->required();
  add_device_options(app, device);
  app.option_defaults()->group("OPTIONS");
}

void Applying::add_output_options(CLI::App& app, const std::string& help) {
  app.add_option("-o,--out", output, help);
  cli::add_force_flag(app, existing);
}

void Applying::run(const std::function<std::string(const Predictor&, Progress&)>& use) const {
  const Stopwatch stopwatch;
  const nn::Runtime runtime = nn::start_runtime(device, *solo_communicator());
  Progress progress(true);
  const Predictor predictor(model, runtime.device);
  const std::string done = use(predictor, progress);
  const std::size_t members = predictor.networks().size();
  progress.say(
      std::format("{} by {} on {} in {}", done,
                  members == 1 ? "one model" : std::format("the mean of {} models", members),
                  runtime.description, time_and_memory(stopwatch)));
}

void Applying::write(
    const std::function<std::string(const Predictor&, std::ostream&, Progress&)>& use) const {
  run([&](const Predictor& predictor, Progress& progress) {
    if (output == "-") progress.hide_bar();  // it would be drawn through a table on the terminal
    std::string done;
    write_stream(output, existing,
                 [&](std::ostream& out) { done = use(predictor, out, progress); });
    return done;
  });
}

CLI::Option* add_record_options(CLI::App& app, Inputs& inputs) {
  cli::add_genome_option(app, inputs.genome);
  cli::add_column_options(app, inputs.columns);
  return app.add_option_function<std::string>(
      "INPUT", [&inputs](const std::string& path) { inputs.files.push_back({path}); },
      "Records or intervals, plain or gzip, or a dataset; - is standard input");
}

std::string with_records(const Inputs& inputs, const Predictor& predictor, Progress& progress,
                         const std::function<std::int64_t(RecordReader&)>& use) {
  InputReader reader(inputs, predictor.spec().encoding.length);
  const std::int64_t records = use(reader);
  if (!reader.remark().empty()) progress.say(reader.remark());
  return std::format("{} records", records);
}

int class_named(const Predictor& predictor, const std::string& name) {
  const std::vector<std::string>& classes = predictor.spec().classes;
  const auto found = std::ranges::find(classes, lower_case(clean_label(name)), lower_case);
  if (found == classes.end())
    refuse("the model has no class {}; give --class one of {}", shown(name),
           shown(joined(classes)));
  return static_cast<int>(found - classes.begin());
}

}  // namespace hcnn
