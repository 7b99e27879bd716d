#include <iostream>

#include "commands.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/report/describe.hpp"

namespace hcnn {
namespace {

struct InspectOptions {
  std::filesystem::path data;
  bool json = false;
};

void inspect(const InspectOptions& options) {
  const Dataset dataset = read_dataset(options.data);
  read_images(options.data, dataset);  // for their checksums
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
  app.add_flag("--json", options->json, "Print JSON");
  return [options] { inspect(*options); };
}

}  // namespace

cli::Command inspect_command() {
  return {.name = "inspect",
          .summary = "Check a dataset and say what it holds",
          .examples = "  hcnn-preprocess inspect H3.h5 --json\n",
          .declare = declare};
}

}  // namespace hcnn
