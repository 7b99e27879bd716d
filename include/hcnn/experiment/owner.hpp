// One live job at a time in a folder, with no file locks.
#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "hcnn/base/descriptor.hpp"

namespace hcnn {

// Says who has the folder.
class FolderTaken : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The folder belongs to the maker of its highest owner-N.json. Each is made exclusively and none is
// reused, so of several jobs that find the owner dead, exactly one succeeds it.
class Ownership {
 public:
  using Seconds = std::chrono::duration<double>;

  // Takes the folder at once if it is free or its owner is known to be dead. An owner that cannot
  // be asked about is watched: a live one touches its file many times in a `lease`. Throws
  // FolderTaken.
  explicit Ownership(std::filesystem::path folder, Seconds lease = std::chrono::seconds(60));
  Ownership(const Ownership&) = delete;
  Ownership& operator=(const Ownership&) = delete;
  ~Ownership();

  // Call before writing. Throws if this process was frozen for a lease, and has been succeeded.
  void require() const;

  // For a folder that no job will write to again.
  void remove_files();

 private:
  void let_go();

  std::filesystem::path folder_;
  int number_ = 0;
  Descriptor file_;
  std::jthread toucher_;
};

}  // namespace hcnn
