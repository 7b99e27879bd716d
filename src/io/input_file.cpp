#include "hcnn/io/input_file.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include "hcnn/base/error.hpp"

namespace hcnn {
namespace {

constexpr std::size_t kBlock = std::size_t{1} << 18;

}  // namespace

// gzread is not used: it takes a damaged member after the first for the end of the file.
struct InputFile::State {
  std::string name;
  std::FILE* file = nullptr;
  std::vector<Bytef> raw = std::vector<Bytef>(kBlock);
  z_stream stream{};
  bool gzip = false;
  bool inside_member = false;

  ~State() {
    if (gzip) inflateEnd(&stream);
    if (file != nullptr && file != stdin) std::fclose(file);
  }

  bool has_raw_bytes() {
    if (stream.avail_in == 0) {
      stream.next_in = raw.data();
      stream.avail_in = std::fread(raw.data(), 1, raw.size(), file);
      if (std::ferror(file) != 0) {
        refuse("{}: cannot be read ({}); give a readable file", name, std::strerror(errno));
      }
    }
    return stream.avail_in > 0;
  }

  void unpack(std::string& text) {
    const std::size_t before = text.size();
    text.resize(before + kBlock);
    stream.next_out = reinterpret_cast<Bytef*>(&text[before]);
    stream.avail_out = kBlock;
    const int status = inflate(&stream, Z_NO_FLUSH);
    text.resize(text.size() - stream.avail_out);
    inside_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream);
    } else if (status != Z_OK) {
      refuse("{}: the gzip data is {}; copy or download the file again", name,
             status == Z_BUF_ERROR ? "truncated" : "corrupt");
    }
  }
};

InputFile::InputFile(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.name = path == "-" ? "standard input" : path.string();
  state.file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (state.file == nullptr) {
    refuse("{}: cannot be opened ({}); check the path", state.name, std::strerror(errno));
  }
  state.gzip = state.has_raw_bytes() && state.raw[0] == 0x1f && state.raw[1] == 0x8b;
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  if (state.gzip && inflateInit2(&state.stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
}

InputFile::~InputFile() = default;

const std::string& InputFile::name() const { return state_->name; }

bool InputFile::read_block(std::string& text) {
  State& state = *state_;
  if (!state.has_raw_bytes() && !state.inside_member) return false;
  if (state.gzip) {
    state.unpack(text);
  } else {
    text.append(reinterpret_cast<const char*>(state.raw.data()), state.stream.avail_in);
    state.stream.avail_in = 0;
  }
  return true;
}

std::string read_file(const std::filesystem::path& path) {
  InputFile file(path);
  std::string text;
  while (file.read_block(text)) {
  }
  return text;
}

}  // namespace hcnn
