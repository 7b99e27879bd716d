#include "hcnn/dataset/file.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "dataset/hdf5.hpp"
#include "hcnn/base/error.hpp"
#include "hcnn/base/names.hpp"

namespace hcnn {
namespace {

using HighFive::File;

// Text is stored as unsigned bytes, whichever sign `char` has.
template <class T>
HighFive::DataType stored_type() {
  return HighFive::create_datatype<std::conditional_t<std::is_same_v<T, char>, std::uint8_t, T>>();
}

template <class Values>
void write_vector(File& file, const std::string& name, const Values& values) {
  using T = Values::value_type;
  hdf5::write_array(file, name, stored_type<T>(), {values.size()}, [&](Range rows, void* out) {
    std::memcpy(out, &values[rows.begin], rows.size() * sizeof(T));
  });
}

void write_contents(File& file, const Dataset& dataset) {
  const Encoding& encoding = dataset.encoding;
  file.createAttribute("format_version", format_version(dataset));
  file.createAttribute("k", encoding.k);
  file.createAttribute("length", encoding.length);
  hdf5::write_text(file, "curve", name_of(encoding.curve));
  hdf5::write_texts(file, "classes", dataset.classes);
  hdf5::write_text(file, "content_hash", content_hash(dataset));
  for_each_array(dataset, format_version(dataset),
                 [&](const char* name, const auto& values) { write_vector(file, name, values); });

  const Windows windows(dataset.sequences, encoding);
  const Encoder encoder(encoding);
  write_vector(file, "window_record", windows.record);
  const std::vector<std::size_t> shape{windows.record.size(),
                                       static_cast<std::size_t>(encoder.height()),
                                       static_cast<std::size_t>(encoder.width())};
  hdf5::write_array(file, "image", stored_type<Pixel>(), shape, [&](Range rows, void* out) {
    encode_windows(dataset.sequences, encoding, windows, rows, static_cast<Pixel*>(out));
  });
  file.flush();
}

class DatasetFile {
 public:
  explicit DatasetFile(const std::filesystem::path& path)
      : path_(path),
        file_(reading("its header", [&] { return hdf5::open(path, File::ReadOnly); })) {
    const int version = number("format_version");
    if (version < 1 || version > kNewestDatasetFormat) {
      refuse("{}: has format version {} and this program reads up to {}; upgrade hcnn",
             path.string(), version, kNewestDatasetFormat);
    }
  }

  [[nodiscard]] int number(const std::string& name) const {
    return reading("attribute " + name, [&] { return file_.getAttribute(name).read<int>(); });
  }

  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const {
    return reading("attribute " + name, [&] { return hdf5::read_texts(file_, name); });
  }

  template <class T>
  void read(const std::string& name, std::vector<T>& values) const {
    reading('/' + name, [&] {
      const HighFive::DataSet array = file_.getDataSet(name);
      values.resize(array.getElementCount());
      if (!values.empty()) array.read_raw(values.data(), stored_type<T>());
    });
  }

  [[noreturn]] void refuse_as_damaged(std::string_view cause) const {
    refuse(
        "{}: is damaged, truncated or not an hcnn dataset ({}); copy it again, or make it again "
        "with hcnn-preprocess encode",
        path_.string(), cause);
  }

 private:
  template <class Read>
  std::invoke_result_t<Read> reading(const std::string& part, const Read& read) const {
    try {
      return read();
    } catch (const HighFive::Exception&) {
      refuse_as_damaged(part + " cannot be read");
    }
  }

  std::filesystem::path path_;
  File file_;
};

}  // namespace

std::string file_libraries() {
  std::array<unsigned, 3> version{};
  H5get_libversion(version.data(), &version[1], &version[2]);
  return std::format("HDF5: {}.{}.{}\nzlib: {}\n", version[0], version[1], version[2],
                     zlibVersion());
}

bool is_hdf5(const std::filesystem::path& path) {
  constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return false;
  std::string start(kSignature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kSignature || path.extension() == ".h5";
}

void write_dataset(const std::filesystem::path& path, const Dataset& dataset, Existing existing) {
  create_atomically(path, existing, [&](const std::filesystem::path& temporary) {
    try {
      File file = hdf5::open(temporary, File::Truncate);
      write_contents(file, dataset);
    } catch (const HighFive::Exception& error) {
      throw std::runtime_error(
          std::format("cannot write {}: {}; is the disk full?", path.string(), error.what()));
    }
  });
}

Dataset read_dataset(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) refuse("{}: does not exist; check the path", path.string());
  const DatasetFile file(path);
  Dataset dataset;
  dataset.encoding = {.k = file.number("k"),
                      .curve = from_name<Curve>(joined(file.texts("curve"))),
                      .length = file.number("length")};
  dataset.classes = file.texts("classes");
  for_each_array(dataset, file.number("format_version"),
                 [&](const char* name, auto& values) { file.read(name, values.own()); });
  if (content_hash(dataset) != joined(file.texts("content_hash"))) {
    file.refuse_as_damaged("its contents do not match their hash");
  }
  std::vector<std::int32_t> window_record;
  file.read("window_record", window_record);
  if (window_record != Windows(dataset.sequences, dataset.encoding).record) {
    file.refuse_as_damaged("/window_record does not match the sequences");
  }
  return dataset;
}

std::vector<Pixel> read_images(const std::filesystem::path& path, const Texts& sequences,
                               const Encoding& encoding) {
  const DatasetFile file(path);
  std::vector<Pixel> images;
  file.read("image", images);
  // Kernels index with pixels unchecked, and a file that was edited has valid checksums.
  const std::int64_t windows = Windows(sequences, encoding).size();
  if (std::ssize(images) != windows * Encoder(encoding).pixels() || std::ranges::min(images) < 0 ||
      std::ranges::max(images) > encoding.channels()) {
    file.refuse_as_damaged("/image does not fit the encoding");
  }
  return images;
}

}  // namespace hcnn
