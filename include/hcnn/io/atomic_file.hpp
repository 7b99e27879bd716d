// Files that appear whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace hcnn {

// What happens where the file exists with other contents.
enum class Existing : std::uint8_t { keep, replace };

// Has `write` fill a temporary file beside `path`, which is then synced and renamed. Missing
// folders are made. With Existing::keep a different file at `path` is an InputError.
void create_atomically(const std::filesystem::path& path, Existing existing,
                       const std::function<void(const std::filesystem::path&)>& write);

// The same through a stream. "-" is standard output; it, a pipe or a device is written directly.
void write_stream(const std::filesystem::path& path, Existing existing,
                  const std::function<void(std::ostream&)>& write);

void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace hcnn
