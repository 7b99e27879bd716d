// What the commands that apply a model share.
#pragma once

#include <functional>

#include "commands.hpp"
#include "hcnn/infer/predictor.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

struct Applying {
  std::filesystem::path model;
  nn::DeviceOptions device;
  std::filesystem::path output = "-";
  Existing existing = Existing::keep;

  // MODEL, which comes first, and the device's options.
  void add_model_options(CLI::App& app);
  void add_output_options(CLI::App& app, const std::string& help);

  // Opens the model, calls `use`, which says what it did, and closes with a line on the run.
  void run(const std::function<std::string(const Predictor&, Progress&)>& use) const;

  // The same with the output open.
  void write(
      const std::function<std::string(const Predictor&, std::ostream&, Progress&)>& use) const;
};

// INPUT, and the options on how to read it.
CLI::Option* add_record_options(CLI::App& app, Inputs& inputs);

// Calls `use`, which returns their number, on the records as the model takes them.
std::string with_records(const Inputs& inputs, const Predictor& predictor, Progress& progress,
                         const std::function<std::int64_t(RecordReader&)>& use);

// Throws InputError if the model has no such class.
int class_named(const Predictor& predictor, const std::string& name);

}  // namespace hcnn
