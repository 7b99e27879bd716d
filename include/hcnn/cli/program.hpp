// A program as a table of subcommands, and the options that several of them share.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hcnn/base/names.hpp"
#include "hcnn/dataset/inputs.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/record_reader.hpp"

namespace hcnn::cli {

using Action = std::function<void()>;

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  // Adds the command's options, and returns what to do once they are parsed.
  std::function<Action(CLI::App&)> declare;
};

struct Program {
  std::string name;
  std::string summary;
  std::vector<Command> commands;
  bool first_is_default = false;
  // For --version: lines on the libraries and devices that only this program has.
  std::function<std::string()> describe_build;
};

// Returns what the arguments ask for, which may be to print help.
// Throws InputError for bad arguments.
Action parse(const Program& program, std::span<char*> arguments);

// Prints the error as the program's one message, and returns the exit status for it.
int report_failure(const std::string& program, const std::exception& error);

// The whole of a main that runs in one process.
int run(const Program& program, std::span<char*> arguments);

template <Named Enum>
CLI::IsMember is_name_of() {
  constexpr auto kNames = names_of(Enum{});
  return CLI::IsMember(std::vector<std::string>(kNames.begin(), kNames.end()), CLI::ignore_case);
}

// An option whose value is the name of an enum's. `target` is an Enum or an optional one.
template <Named Enum, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const std::string& help) {
  const auto store = [&target](const std::string& text) { target = from_name<Enum>(text); };
  return app.add_option_function<std::string>(name, store, help)
      ->transform(is_name_of<Enum>())
      ->default_str(name_of(std::optional<Enum>(target).value_or(Enum{})));
}

// An option of several such names, which replace those that `target` holds.
template <Named Enum>
CLI::Option* add_choices(CLI::App& app, const std::string& name, std::set<Enum>& target,
                         const std::string& help) {
  const auto store = [&target](const std::vector<std::string>& texts) {
    target.clear();
    for (const std::string& text : texts) target.insert(from_name<Enum>(text));
  };
  return app.add_option_function<std::vector<std::string>>(name, store, help)
      ->delimiter(',')
      ->transform(is_name_of<Enum>())
      ->default_str(joined(names_in(target)));
}

void add_window_options(CLI::App& app, EncodingChoice& choice);
void add_curve_option(CLI::App& app, EncodingChoice& choice);
void add_column_options(CLI::App& app, Columns& columns);
CLI::Option* add_genome_option(CLI::App& app, std::filesystem::path& genome);
CLI::Option* add_class_option(CLI::App& app, std::vector<Input>& inputs);

// From NAME=FILE.
Input class_input(const std::string& text);

void add_threads_option(CLI::App& app, std::optional<int>& threads);
void add_force_flag(CLI::App& app, Existing& existing);

}  // namespace hcnn::cli
