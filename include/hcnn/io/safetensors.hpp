// Checksummed safetensors files of float32 arrays.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hcnn/base/error.hpp"

namespace hcnn {

class DamagedFile : public InputError {
 public:
  DamagedFile(const std::string& message, std::string_view why) : InputError(message), cause(why) {}

  std::string cause;
};

struct FloatArray {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

struct TensorFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, FloatArray> arrays;
};

// What a file is and which version of it, kept in its metadata beside the checksum.
struct FileFormat {
  std::string name;
  int version = 0;
};

void write_safetensors(const std::filesystem::path& path, const FileFormat& format,
                       TensorFile file);

// Throws DamagedFile if it is damaged or of another format, and InputError if it is of a newer
// version or cannot be opened.
TensorFile read_safetensors(const std::filesystem::path& path, const FileFormat& format);

}  // namespace hcnn
