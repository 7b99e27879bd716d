#include "commands.hpp"
#include "hcnn/dataset/paper.hpp"
#include "hcnn/fetch/download.hpp"

namespace hcnn {
namespace {

struct FetchOptions {
  std::vector<std::string> names;
  std::filesystem::path folder;
  std::string mirror =
      std::format("https://raw.githubusercontent.com/{}/{}/data", kPaperRepository, kPaperCommit);
  int attempts = 4;
  Existing existing = Existing::keep;
};

std::vector<PaperDataset> chosen(const std::vector<std::string>& names) {
  std::vector<PaperDataset> datasets;
  std::vector<std::string_view> known;
  for (const PaperDataset& dataset : paper_datasets()) {
    known.push_back(dataset.name);
    if (names.empty()) datasets.push_back(dataset);
  }
  for (const std::string& name : names) {
    const PaperDataset* const dataset = find_paper_dataset(name);
    if (dataset == nullptr)
      refuse("{} is not one of the paper's datasets; choose from {}", shown(name), joined(known));
    datasets.push_back(*dataset);
  }
  return datasets;
}

void fetch(const FetchOptions& options) {
  Progress progress(true);
  for (const PaperDataset& dataset : chosen(options.names)) {
    const Download what{.url = std::format("{}{}{}.txt", options.mirror,
                                           options.mirror.ends_with('/') ? "" : "/", dataset.stem),
                        .blob_id = std::string(dataset.blob_id),
                        .file = options.folder / std::format("{}.txt", dataset.name)};
    if (std::filesystem::exists(what.file)) {
      if (git_blob_id(what.file) == what.blob_id) {
        progress.say(what.file.string() + ": already here");
        continue;
      }
      if (options.existing == Existing::keep) {
        refuse("{}: exists and is not the paper's file; move it, or replace it with --force",
               what.file.string());
      }
    }
    try {
      download(what, options.attempts, progress);
    } catch (const DownloadError& error) {
      throw DownloadError(std::format(
          "{}. Set https_proxy or --mirror, or get {}.txt by hand from "
          "https://github.com/{}/tree/{}/data and save it as {}",
          error.what(), dataset.stem, kPaperRepository, kPaperCommit, what.file.string()));
    }
    progress.say(std::format("{}: downloaded, {} records", what.file.string(), dataset.records));
  }
}

cli::Action declare(CLI::App& app) {
  const auto options = std::make_shared<FetchOptions>();
  app.add_option("NAME", options->names, "Datasets, such as H3 or splice [all eleven]");
  app.add_option("-o,--out", options->folder, "The folder to put them in")->required();
  app.add_option("--mirror", options->mirror, "The URL of another folder that holds the files");
  app.add_option("--attempts", options->attempts, "Tries for each file [4]")
      ->check(CLI::Range(1, 100));
  cli::add_force_flag(app, options->existing);
  return [options] { fetch(*options); };
}

}  // namespace

cli::Command fetch_command() {
  return {.name = "fetch",
          .summary = "Download the paper's datasets",
          .examples = "  hcnn-preprocess fetch H3 splice -o data\n",
          .declare = declare};
}

}  // namespace hcnn
