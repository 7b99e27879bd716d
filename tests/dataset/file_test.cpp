#include "hcnn/dataset/file.hpp"

#include "hcnn/dataset/collect.hpp"
#include "hcnn/io/input_file.hpp"
#include "support/dna.hpp"
#include "support/files.hpp"

namespace hcnn::test {
namespace {

using testing::ElementsAre;

Dataset collect(const std::vector<std::string>& labels) {
  std::string text = "sequence,label\n";
  for (const std::string& label : labels) text += "ACGTAC," + label + '\n';
  const Folder folder;
  return collect_dataset({.files = {{folder.write("input.csv", text)}}});
}

TEST(Collect, OrdersClassesByNumberThenByText) {
  const Dataset dataset = collect({"b", "10", "2", "NA", "2.000e+00"});
  EXPECT_THAT(dataset.classes, ElementsAre("2", "10", "NA", "b"));
  EXPECT_THAT(dataset.labels, ElementsAre(3, 1, 0, 2, 0));
}

TEST(Collect, RefusesLabelsThatCannotBeWhatWasMeant) {
  EXPECT_THAT([] { collect({"1", "1"}); }, refuses_with("the one class '1'"));
  EXPECT_THAT([] { collect({"0", "", "1"}); }, refuses_with("line 3: record '2' has no label"));
  EXPECT_THAT([] { collect({"0", "NaN", "1"}); }, refuses_with("line 3: the label is missing"));
  EXPECT_THAT([] { collect({"yes", "no", "Yes"}); },
              refuses_with("line 4: the label 'Yes' differs only in case"));
  EXPECT_THAT([] { collect({"yes", "yes", "no", "ye"}); }, refuses_with("truncated 'yes'"));
  EXPECT_THAT([] { collect({"yes", "yes.", "no", "yes"}); }, refuses_with("mistyped 'yes'"));
  EXPECT_THAT([] { collect({"r\u00e9gion", "no", "re\u0301gion", "no"}); },
              refuses_with("how its accents are stored"));
  EXPECT_NO_THROW(collect({"r\u00e9gion", "r\u00e8gion", "le\u0301gion", "region"}));
  EXPECT_THAT([] { collect({"0", "#DIV/0!", "1"}); }, refuses_with("not a number"));
  EXPECT_THAT([] { collect({"caf\xe9", "tea"}); }, refuses_with("not UTF-8"));
}

TEST(Collect, ChoosesAWindowThatFewLongRecordsDoNotStretch) {
  const auto window = [](std::initializer_list<int> lengths) {
    Texts sequences;
    for (const int length : lengths) sequences.push_back(std::string(length, 'A'));
    return default_window(sequences);
  };
  EXPECT_EQ(window({290, 500, 500, 500}), 500);
  EXPECT_EQ(window({100, 100, 100, 100, 140}), 140);
  EXPECT_EQ(window({100, 100, 100, 100, 100'000}), 100);
  EXPECT_EQ(window({9000, 9000}), 4096);
}

TEST(DatasetFile, ReadsBackWhatWasWrittenOverManyChunks) {
  Random random = seeded(1);
  const Dataset dataset = dataset_of(
      windows_of(random_dna(random, 400'000), random, 2500, 100, 1200), {.k = 5, .length = 500});
  const Folder folder;
  const auto path = folder.path() / "data.h5";
  write_dataset(path, dataset, Existing::keep);
  const Dataset read = read_dataset(path);
  EXPECT_EQ(read.sequences.values, dataset.sequences.values);
  EXPECT_EQ(content_hash(read), content_hash(dataset));
  EXPECT_EQ(read_images(path, read.sequences, read.encoding),
            encode_all(dataset.sequences, dataset.encoding));
}

TEST(DatasetFile, IsRefusedOrReadRightWhateverIsDamaged) {
  const Dataset dataset = dataset_of(random_records(seeded(1), 20, 60));
  const Folder folder;
  write_dataset(folder.path() / "good.h5", dataset, Existing::keep);
  const std::string good = read_file(folder.path() / "good.h5");
  int refused = 0;
  for (std::size_t place = 0; place < good.size(); place += 13) {
    std::string changed = good;
    changed[place] ^= 0x11;
    try {
      const auto path = folder.write("changed.h5", changed);
      const Dataset read = read_dataset(path);
      ASSERT_EQ(read_images(path, read.sequences, read.encoding),
                encode_all(dataset.sequences, dataset.encoding))
          << place;
      ASSERT_EQ(content_hash(read), content_hash(dataset)) << place;
    } catch (const InputError&) {
      ++refused;
    }
    ASSERT_THROW(read_dataset(folder.write("cut.h5", good.substr(0, place))), InputError) << place;
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace hcnn::test
