// A program as a table of subcommands, and the options that several of them share.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hcnn/base/names.hpp"
#include "hcnn/dataset/dataset.hpp"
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
};

// Returns what the arguments ask for, which may be to print help if this process may `speak`.
// Throws InputError for bad arguments.
Action parse(const Program& program, std::span<char*> arguments, bool speak = true);

// Prints the error as the program's one message, and returns the exit status for it.
int report_failure(const std::string& program, const std::exception& error);

// The whole of a main that runs in one process.
int run(const Program& program, std::span<char*> arguments);

// An option whose value is the name of an enum's.
template <Named Enum, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const std::string& help) {
  constexpr auto kNames = names_of(Enum{});
  const auto store = [&target](const std::string& text) { target = from_name<Enum>(text); };
  return app.add_option_function<std::string>(name, store, help)
      ->transform(
          CLI::IsMember(std::vector<std::string>(kNames.begin(), kNames.end()), CLI::ignore_case));
}

void add_encoding_options(CLI::App& app, EncodingChoice& choice);
void add_column_options(CLI::App& app, Columns& columns);
void add_threads_option(CLI::App& app, std::optional<int>& threads);
void add_force_flag(CLI::App& app, Existing& existing);

}  // namespace hcnn::cli
