// Checksummed safetensors files of float32 arrays.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace hcnn {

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

// Throws InputError if the file is damaged, of another format, or of a newer version.
TensorFile read_safetensors(const std::filesystem::path& path, const FileFormat& format);

}  // namespace hcnn
