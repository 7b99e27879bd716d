// The bytes of a file or of standard input, unpacked if they are gzip.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace hcnn {

class InputFile {
 public:
  // "-" is standard input.
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Appends the next block to `text`. Returns false at the end.
  bool read_block(std::string& text);

  // The file as messages call it.
  [[nodiscard]] const std::string& name() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string read_file(const std::filesystem::path& path);

}  // namespace hcnn
