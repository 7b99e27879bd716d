#include "dataset/hdf5.hpp"

#include <zlib.h>

#include <algorithm>
#include <numeric>

#include "hcnn/base/portable.hpp"

namespace hcnn::hdf5 {
namespace {

using Bytes = std::vector<unsigned char>;

constexpr std::size_t kChunkBytes = std::size_t{1} << 19;

// Cluster file systems often lack locks. A file here has one writer, and no reader until it is
// done.
struct NoLocking {
  static void apply(hid_t list) { H5Pset_file_locking(list, false, true); }
};

struct Checksummed {
  static void apply(hid_t list) { H5Pset_fletcher32(list); }
};

// Equal datasets then make equal files.
struct NoTimes {
  static void apply(hid_t list) { H5Pset_obj_track_times(list, false); }
};

// HDF5 runs its filters on one thread, so shuffle, deflate and Fletcher-32 are applied here.
Bytes shuffled(const Bytes& chunk, std::size_t element_size) {
  Bytes result(chunk.size());
  const std::size_t count = chunk.size() / element_size;
  for (std::size_t byte = 0; byte < element_size; ++byte) {
    for (std::size_t i = 0; i < count; ++i)
      result[byte * count + i] = chunk[i * element_size + byte];
  }
  return result;
}

Bytes deflated(Bytes chunk) {
  z_stream stream{};
  // DNA has few repeats that deflate could find, so searching for them only costs time.
  if (deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
    throw std::bad_alloc();
  Bytes result(deflateBound(&stream, chunk.size()));
  stream.next_in = chunk.data();
  stream.avail_in = chunk.size();
  stream.next_out = result.data();
  stream.avail_out = result.size();
  deflate(&stream, Z_FINISH);
  result.resize(stream.total_out);
  deflateEnd(&stream);
  return result;
}

// Over big-endian 16-bit words, in ones' complement, stored little-endian.
void append_fletcher32(Bytes& chunk) {
  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  for (std::size_t i = 0; i < chunk.size(); i += 2) {
    sum += chunk[i] << 8 | (i + 1 < chunk.size() ? chunk[i + 1] : 0);
    sum_of_sums += sum;
  }
  for (const std::uint64_t total : {sum, sum_of_sums}) {
    const std::uint64_t folded = total == 0 ? 0 : (total - 1) % 0xffff + 1;
    chunk.push_back(folded & 0xff);
    chunk.push_back(folded >> 8);
  }
}

void write_padded(HighFive::File& file, const std::string& name, const HighFive::DataSpace& space,
                  const std::vector<std::string>& texts) {
  const std::size_t width = std::ranges::max(texts, {}, &std::string::size).size();
  std::string padded;
  for (const std::string& text : texts) padded.append(text).append(width - text.size(), '\0');
  const HighFive::FixedLengthStringType type(width, HighFive::StringPadding::NullPadded,
                                             HighFive::CharacterSet::Utf8);
  file.createAttribute(name, space, type).write_raw(padded.data(), type);
}

}  // namespace

HighFive::File open(const std::filesystem::path& path, HighFive::File::AccessMode mode) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // errors arrive as exceptions
  HighFive::FileAccessProps access;
  access.add(NoLocking());
  // The 1.10 format is the oldest that checksums its indices of chunks.
  access.add(HighFive::FileVersionBounds(H5F_LIBVER_V110, H5F_LIBVER_V110));
  HighFive::FileCreateProps create;
  create.add(NoTimes());
  return {path.string(), mode, create, access};
}

void write_text(HighFive::File& file, const std::string& name, const std::string& text) {
  write_padded(file, name, HighFive::DataSpace::Scalar(), {text});
}

void write_texts(HighFive::File& file, const std::string& name,
                 const std::vector<std::string>& texts) {
  write_padded(file, name, HighFive::DataSpace(texts.size()), texts);
}

std::vector<std::string> read_texts(const HighFive::File& file, const std::string& name) {
  const HighFive::Attribute attribute = file.getAttribute(name);
  std::vector<std::string> texts(1);
  if (attribute.getSpace().getNumberDimensions() == 0) {
    attribute.read(texts.front());
  } else {
    attribute.read(texts);
  }
  for (std::string& text : texts) std::erase(text, '\0');
  return texts;
}

void write_array(HighFive::File& file, const std::string& name, const HighFive::DataType& type,
                 const std::vector<std::size_t>& shape, const FillRows& fill) {
  const std::size_t element_size = type.getSize();
  const std::size_t row_bytes =
      std::accumulate(shape.begin() + 1, shape.end(), element_size, std::multiplies());
  const std::size_t chunk_rows =
      std::max<std::size_t>(1, std::min(shape[0], kChunkBytes / row_bytes));
  std::vector<hsize_t> chunk_shape(shape.begin(), shape.end());
  chunk_shape[0] = chunk_rows;

  HighFive::DataSetCreateProps properties;
  properties.add(HighFive::Chunking(chunk_shape));
  properties.add(HighFive::Shuffle());
  properties.add(HighFive::Deflate(1));
  properties.add(Checksummed());
  properties.add(NoTimes());
  const auto array = file.createDataSet(name, HighFive::DataSpace(shape), type, properties);

  const std::size_t chunks = divide_up(shape[0], chunk_rows);
  const std::size_t chunks_at_once = std::size_t{4} * thread_count();
  for (std::size_t first = 0; first < chunks; first += chunks_at_once) {
    std::vector<Bytes> packed(std::min(chunks_at_once, chunks - first));
    parallel_for(std::ssize(packed), [&](std::int64_t i) {
      const std::size_t row = (first + i) * chunk_rows;
      Bytes chunk(chunk_rows * row_bytes);
      fill({static_cast<std::int64_t>(row),
            static_cast<std::int64_t>(std::min(row + chunk_rows, shape[0]))},
           chunk.data());
      packed[i] = deflated(shuffled(chunk, element_size));
      append_fletcher32(packed[i]);
    });
    std::vector<hsize_t> corner(shape.size());
    for (std::size_t i = 0; i < packed.size(); ++i) {
      corner[0] = (first + i) * chunk_rows;
      if (H5Dwrite_chunk(array.getId(), H5P_DEFAULT, 0, corner.data(), packed[i].size(),
                         packed[i].data()) < 0) {
        throw HighFive::DataSetException("a chunk of " + name + " was not written");
      }
    }
  }
}

}  // namespace hcnn::hdf5
