#include "hcnn/cli/program.hpp"

#include <algorithm>
#include <iostream>

#include "hcnn/base/process.hpp"
#include "hcnn/base/stop.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn::cli {
namespace {

Action print(std::string text) {
  return [text = std::move(text)] { std::cout << text; };
}

std::string overview(const Program& program) {
  std::string text =
      std::format("{}\n\nUsage: {} COMMAND [OPTIONS]\n\n", program.summary, program.name);
  for (const Command& command : program.commands) {
    text += std::format("  {:<10} {}\n", command.name, command.summary);
  }
  text += "\nExamples:\n";
  for (const Command& command : program.commands) text += command.examples;
  return text + std::format("\n'{} COMMAND --help' lists a command's options.\n", program.name);
}

}  // namespace

Action parse(const Program& program, std::span<char*> arguments) {
  const std::string first = arguments.size() > 1 ? arguments[1] : "";
  if (first == "--version") {
    return [&program] {
      std::cout << std::format("{} {}\ncompiler: {}\n{}{}", program.name, HCNN_VERSION, __VERSION__,
                               file_libraries(),
                               program.describe_build ? program.describe_build() : "");
    };
  }
  std::string preface;
  auto command = std::ranges::find(program.commands, first, &Command::name);
  if (command != program.commands.end()) {
    arguments = arguments.subspan(1);
  } else if (first == "--help" || first == "-h") {
    if (!program.first_is_default) return print(overview(program));
    command = program.commands.begin();
    preface = overview(program) + '\n';
  } else if (program.first_is_default && (first.empty() || first.starts_with('-'))) {
    command = program.commands.begin();
  } else {
    refuse("{}; see '{} --help'",
           first.empty() ? "give a command" : shown(first) + " is not a command", program.name);
  }

  const std::string name = program.name + ' ' + command->name;
  CLI::App app(command->summary, name);
  Action action = command->declare(app);
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::CallForHelp&) {
    return print(preface + app.help() + "\nExamples:\n" + command->examples);
  } catch (const CLI::ParseError& error) {
    refuse("{}; see '{} --help'", error.what(), name);
  }
  return action;
}

int report_failure(const std::string& program, const std::exception& error) {
  if (exit_status(error) == kStoppedStatus) {
    std::cerr << std::format("{}: {}\n", program, error.what());
    return kStoppedStatus;
  }
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  std::cerr << std::format("{}: error: {}\n", program,
                           out_of_memory ? "out of memory" : error.what());
  return exit_status(error);
}

int run(const Program& program, std::span<char*> arguments) {
  try {
    parse(program, arguments)();
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  } catch (const std::exception& error) {
    return report_failure(program.name, error);
  }
}

void add_curve_option(CLI::App& app, EncodingChoice& choice) {
  add_choice<Curve>(app, "--curve", choice.curve, "How k-mers are laid out for hcnn")
      ->group("Encoding");
}

void add_window_options(CLI::App& app, EncodingChoice& choice) {
  app.add_option("--k", choice.k, std::format("Bases in a k-mer [{}]", kDefaultK))
      ->check(CLI::Range(1, kLargestK))
      ->group("Encoding");

  app.add_option("--length", choice.length, "Bases in a window [from the records' lengths]")
      ->check(CLI::Range(1, kLongestWindow))
      ->group("Encoding");
}

void add_column_options(CLI::App& app, Columns& columns) {
  app.add_option("--sequence-column", columns.sequence, "The column of sequences [by name]")
      ->group("Tables");
  app.add_option("--label-column", columns.label, "The column of labels [by name]")
      ->group("Tables");
  app.add_option("--id-column", columns.id, "The column of names [by name]")->group("Tables");
}

CLI::Option* add_genome_option(CLI::App& app, std::filesystem::path& genome) {
  return app.add_option("--genome", genome, "The FASTA file that intervals or variants lie on")
      ->default_str("");
}

Input class_input(const std::string& text) {
  const std::size_t sign = text.find('=');
  const std::string label = clean_label(text.substr(0, sign));
  if (sign == std::string::npos || label.empty() || sign + 1 == text.size())
    refuse("{} is not NAME=FILE; give --class as in promoter=promoters.fa", shown(text));
  std::string path = text.substr(sign + 1);
  // The shell leaves a ~ alone where the name before it is not a variable's.
  if (path.starts_with("~/")) path.replace(0, 1, environment("HOME"));
  return {path, label};
}

CLI::Option* add_class_option(CLI::App& app, std::vector<Input>& inputs) {
  const auto store = [&inputs](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) inputs.push_back(class_input(text));
  };
  return app
      .add_option_function<std::vector<std::string>>("--class", store,
                                                     "Files whose records are all of one class")
      ->type_name("NAME=FILE");
}

void add_threads_option(CLI::App& app, std::optional<int>& threads) {
  constexpr int kMostThreads = 1024;
  app.add_option("--threads", threads, "Threads of a process [its share of the cores]")
      ->check(CLI::Range(1, kMostThreads));
}

void add_force_flag(CLI::App& app, Existing& existing) {
  app.add_flag_callback(
      "--force", [&existing] { existing = Existing::replace; },
      "Replace an output file that has other contents");
}

}  // namespace hcnn::cli
