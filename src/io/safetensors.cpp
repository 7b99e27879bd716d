#include "hcnn/io/safetensors.hpp"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "hcnn/base/error.hpp"
#include "hcnn/base/hash.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/io/input_file.hpp"
#include "hcnn/io/text.hpp"

namespace hcnn {
namespace {

using nlohmann::json;
static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

std::string checksum_of(const TensorFile& file) {
  Hasher hasher;
  for (const auto& [key, value] : file.metadata) {
    if (key != "checksum") hasher.add(key).add(value);
  }
  for (const auto& [name, array] : file.arrays) hasher.add(name).add(array.shape).add(array.values);
  return hasher.hex();
}

TensorFile parse(std::string_view bytes) {
  std::uint64_t header_size = 0;
  if (bytes.size() < sizeof header_size) throw std::range_error("it is empty or cut short");
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  bytes.remove_prefix(sizeof header_size);
  if (header_size > bytes.size()) throw std::range_error("it has no whole safetensors header");
  const json header = json::parse(bytes.substr(0, header_size));
  bytes.remove_prefix(header_size);

  TensorFile file;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
      continue;
    }
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    if (entry.at("dtype") != "F32" || begin > end || end > bytes.size()) {
      throw std::range_error(std::format("tensor {} is cut short or not float32", shown(name)));
    }
    FloatArray& array = file.arrays[name];
    entry.at("shape").get_to(array.shape);
    array.values.resize((end - begin) / sizeof(float));
    bytes.copy(reinterpret_cast<char*>(array.values.data()), array.values.size() * sizeof(float),
               begin);
  }
  return file;
}

}  // namespace

void write_safetensors(const std::filesystem::path& path, const FileFormat& format,
                       TensorFile file) {
  file.metadata["format"] = format.name;
  file.metadata["format_version"] = std::to_string(format.version);
  file.metadata["checksum"] = checksum_of(file);
  json header{{"__metadata__", file.metadata}};
  std::uint64_t offset = 0;
  for (const auto& [name, array] : file.arrays) {
    const std::uint64_t end = offset + array.values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.append(-text.size() % 8, ' ');
  const std::uint64_t header_size = text.size();
  write_stream(path, Existing::replace, [&](std::ostream& out) {
    out.write(reinterpret_cast<const char*>(&header_size), sizeof header_size) << text;
    for (const auto& [name, array] : file.arrays) {
      out.write(reinterpret_cast<const char*>(array.values.data()),
                static_cast<std::streamsize>(array.values.size() * sizeof(float)));
    }
  });
}

TensorFile read_safetensors(const std::filesystem::path& path, const FileFormat& format) {
  const auto refuse_file = [&](std::string_view cause) {
    throw DamagedFile(
        std::format("{}: is damaged or is not an {} file ({}); copy it again, or name a "
                    "file that hcnn-dist wrote",
                    path.string(), format.name, cause),
        cause);
  };
  const std::string bytes = read_file(path);
  TensorFile file;
  try {
    file = parse(bytes);
  } catch (const json::exception&) {
    refuse_file("its header cannot be read");
  } catch (const std::range_error& error) {
    refuse_file(error.what());
  }
  if (file.metadata["format"] != format.name) refuse_file("its metadata names another format");
  const double version = as_number(file.metadata["format_version"]).value_or(0);
  if (version < 1 || version > format.version) {
    refuse("{}: has format version {} and this program reads up to {}; upgrade hcnn", path.string(),
           shown(file.metadata["format_version"]), format.version);
  }
  if (file.metadata["checksum"] != checksum_of(file)) refuse_file("its checksum does not match");
  return file;
}

}  // namespace hcnn
