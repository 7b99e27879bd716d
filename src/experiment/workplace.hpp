// A job's folder, for a group whose rank 0 alone owns it and writes to it.
#pragma once

#include <filesystem>
#include <optional>

#include "hcnn/experiment/owner.hpp"
#include "hcnn/report/json.hpp"
#include "hcnn/train/checkpoint.hpp"

namespace hcnn {

class Workplace {
 public:
  // `heading` says whose the folder is. Throws Stopped if the job cannot begin. Collective.
  Workplace(std::filesystem::path folder, Json heading, double checkpoint_seconds,
            Communicator& group);

  [[nodiscard]] const Checkpoints& checkpoints() const { return checkpoints_; }

  // For writing to.
  [[nodiscard]] const std::filesystem::path& folder() const;

  // Writes and returns the result, which marks the job finished.
  Json finish(const Json& findings);

  // So that the job can be tried again with other settings.
  void abandon() const;

 private:
  // Returns why the folder cannot be taken, if it cannot.
  std::string take();
  void tidy();

  std::filesystem::path folder_;
  Json heading_;
  std::unique_ptr<Ownership> owner_;
  Checkpoints checkpoints_;
};

}  // namespace hcnn
