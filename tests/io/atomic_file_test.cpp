#include "hcnn/io/atomic_file.hpp"

#include "hcnn/io/input_file.hpp"
#include "hcnn/io/safetensors.hpp"
#include "support/files.hpp"

namespace hcnn::test {
namespace {

TEST(AtomicFile, LeavesTheOldFileAndNothingElseWhenWritingFails) {
  const Folder folder;
  const auto path = folder.write("table", "old");
  const auto fail = [](std::ostream& out) {
    out << "half" << std::flush;
    throw std::range_error("stopped");
  };
  EXPECT_THROW(write_stream(path, Existing::replace, fail), std::range_error);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(AtomicFile, KeepsOtherContentsUnlessToldToReplaceThem) {
  const Folder folder;
  const auto path = folder.write("table", "old");
  const auto write = [&](Existing existing, const char* text) {
    write_stream(path, existing, [&](std::ostream& out) { out << text; });
  };
  write(Existing::keep, "old");
  EXPECT_THAT([&] { write(Existing::keep, "new"); }, refuses_with("--force"));
  EXPECT_EQ(read_file(path), "old");
  write(Existing::replace, "new");
  EXPECT_EQ(read_file(path), "new");
}

TEST(Safetensors, RefusesEveryCutAndEveryChangedByte) {
  const Folder folder;
  const FileFormat format{"test", 1};
  write_safetensors(folder.path() / "good", format,
                    {{{"key", "value"}}, {{"w", {{2, 1}, {1.5, -2}}}}});
  EXPECT_THAT(read_safetensors(folder.path() / "good", format).arrays["w"].values,
              testing::ElementsAre(1.5, -2));
  EXPECT_THAT([&] { read_safetensors(folder.path() / "good", {"test", 0}); },
              refuses_with("upgrade hcnn"));
  const std::string good = read_file(folder.path() / "good");
  for (std::size_t place = 0; place < good.size(); ++place) {
    std::string changed = good;
    changed[place] ^= 4;
    EXPECT_THROW(read_safetensors(folder.write("changed", changed), format), InputError) << place;
    EXPECT_THROW(read_safetensors(folder.write("cut", good.substr(0, place)), format), InputError)
        << place;
  }
}

}  // namespace
}  // namespace hcnn::test
