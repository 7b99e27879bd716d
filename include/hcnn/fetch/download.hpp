// Downloading a file whose git blob id is known.
#pragma once

#include <filesystem>
#include <string>

#include "hcnn/io/atomic_file.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

// The SHA-1 by which git names a file's contents.
std::string git_blob_id(const std::filesystem::path& file);

class DownloadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Download {
  std::string url;
  std::string blob_id;
  std::filesystem::path file;
};

// Tries up to `attempts` times. The file appears only if it is whole and has its blob id. libcurl
// takes proxies from the environment.
void download(const Download& what, int attempts, Progress& progress);

}  // namespace hcnn
