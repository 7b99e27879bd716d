// Files that appear whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

#include "hcnn/base/descriptor.hpp"

namespace hcnn {

// What happens where the file exists with other contents. `update` replaces it too, but leaves one
// with the same contents alone: on NFS, replacing a file breaks it for those who are reading it.
enum class Existing : std::uint8_t { keep, replace, update };

// Has `write` fill a temporary file beside `path`, which is then synced and renamed. Missing
// folders are made. With Existing::keep a different file at `path` is an InputError.
void create_atomically(const std::filesystem::path& path, Existing existing,
                       const std::function<void(const std::filesystem::path&)>& write);

// The same through a stream. "-" is standard output; it, a pipe or a device is written directly.
void write_stream(const std::filesystem::path& path, Existing existing,
                  const std::function<void(std::ostream&)>& write);

void write_file(const std::filesystem::path& path, std::string_view contents,
                Existing existing = Existing::replace);

// A new, empty file, open for writing. It is not open if the name is taken.
Descriptor create_exclusively(const std::filesystem::path& path);

// Removes the temporary files that killed processes of this machine left in a folder, or with
// `of_anyone` all that there are.
void remove_temporaries(const std::filesystem::path& folder, bool of_anyone = false);

// Throws for an errno value: an InputError where the path is to blame, and not the disk.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error);

}  // namespace hcnn
