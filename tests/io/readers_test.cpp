#include "hcnn/io/line_reader.hpp"
#include "hcnn/io/record_reader.hpp"
#include "support/dna.hpp"
#include "support/files.hpp"

namespace hcnn::test {
namespace {

using testing::ElementsAre;

// In `text`, @ and $ stand for two sequences, and & for the sign @. Returns "name|bases|label" for
// each record.
std::vector<std::string> read(std::string_view text, const Columns& columns = {}) {
  constexpr std::array<std::pair<char, std::string_view>, 2> kShort{
      {{'@', "ACGTACGTACGTAC"}, {'$', "TTGGCCAATTGGNN"}}};
  std::string contents(text);
  for (const auto& [sign, bases] : kShort) {
    while (contents.find(sign) != std::string::npos)
      contents.replace(contents.find(sign), 1, bases);
  }
  std::ranges::replace(contents, '&', '@');
  const Folder folder;
  const auto reader =
      read_text_records(std::make_unique<LineReader>(folder.write("input", contents)), columns);
  std::vector<std::string> records;
  for (Record record; reader->next(record);) {
    for (const auto& [sign, bases] : kShort) {
      if (record.bases == bases) record.bases = sign;
    }
    records.push_back(std::format("{}|{}|{}", record.name, record.bases, record.label));
  }
  return records;
}

TEST(Readers, GiveTheCleanFilesRecordsHoweverItIsSaved) {
  for (const std::string_view text : {
           ">a\n@\n0\n>b\n$\n1\n",
           ">a\r\n@\r\n0\r\n\r\n>b\r\n$\r\n1",
           "\xef\xbb\xbf> a\r@ \r 0\r>b\rttggccaauuggnn\r1.0\r",
           "My probes\n\n>a\nACGTACG\nTACGTAC\n0\n>b\n$\n1\n",
           "0,   a,    @\n1,   b,    $\n",
           "Splice sites\n0;a;@\n;;\n1;b;$\n",
           "id,sequence,label\na,@,0\nb,$,1\n",
           "Class\tName\tSeq\r\n0\ta\t@\r\n\t\t\r\n1\tb\t$\r\n",
           "Sequence;;\n;;\nID;Sequence;Label\na;@;0.00\nb;$;1\n",
           "\"id\",note,\"seq\",label\n\"a\",\"x,\n\"\"y\"\"\",\"@\",\"0\"\n b , , $ , 1 ,\n",
           "#id,sequence,label\na,@,0\n#id,sequence,label\nb,$,1\n",
       }) {
    EXPECT_THAT(read(text), ElementsAre("a|@|0", "b|$|1")) << text;
  }
}

TEST(Readers, NumberRecordsThatHaveNoName) {
  EXPECT_THAT(read("sequence\n@\n\n$\n"), ElementsAre("1|@|", "2|$|"));
}

TEST(Readers, FindLabelsInHeaders) {
  EXPECT_THAT(read(">a|0\n@\n>b|x|1.0\r\n$\n"), ElementsAre("a|0|@|0", "b|x|1.0|$|1"));
  EXPECT_THAT(read(">a Label=no peak gc=3\n@\n>b [class=y]\n$\n"),
              ElementsAre("a Label=no peak gc=3|@|no peak", "b [class=y]|$|y"));
  std::string accessions;
  for (int i = 0; i < 30; ++i) accessions += std::format(">gi|{}\n@\n", i);
  EXPECT_EQ(read(accessions).back(), "gi|29|@|");
}

TEST(Readers, ReadFastqWrappedOrNot) {
  for (const std::string_view text : {"&a|0\n@\n+\nIIIIIIIIIIIIII\n&b|1\n$\n+b\n&IIIIIIIIIIII+\n",
                                      "Run "
                                      "7\r\n&a|0\r\nACGTACG\r\ntacgtac\r\n+\r\n&IIIIII\r\n+"
                                      "IIIIII\r\n\r\n&b|1\n$\n+\n>IIIIIIIIIIIII"}) {
    EXPECT_THAT(read(text), ElementsAre("a|0|@|0", "b|1|$|1")) << text;
  }
  EXPECT_THAT([] { read("&a\n@\n+\nIII"); },
              refuses_with("line 1: record 'a' has 14 bases and not as many"));
}

TEST(Readers, TellColumnsApartWithoutAHeader) {
  for (const std::string_view text :
       {"a,0,@\nb,1,$\nc,1.0,ACG\n", "Title\n@\ta\t0\n$\tb\t1\nACG\tc\t1\n",
        "0;@;a;\n1;$;b;\n1;ACG;c;\n"})
    EXPECT_THAT(read(text), ElementsAre("a|@|0", "b|$|1", "c|ACG|1")) << text;
  EXPECT_THAT(read("ACG,x\n@,y\n$,x\n"), ElementsAre("1|ACG|x", "2|@|y", "3|$|x"));
  EXPECT_THAT(read("my reads\n@\n$\n"), ElementsAre("1|@|", "2|$|"));
  EXPECT_THAT(read("@,+,0\n$,+,0\n", {.label = "3"}), ElementsAre("1|@|0", "2|$|0"));
  EXPECT_THAT(read("@,$,0\n", {.sequence = "2", .label = "3", .id = "1"}),
              ElementsAre("ACGTACGTACGTAC|$|0"));
  EXPECT_THAT(read("left,right\n@,0\n", {.sequence = "1", .label = "2"}), ElementsAre("1|@|0"));
  EXPECT_THAT([] { read("@,+,0\n$,+,0\n"); }, refuses_with("could be column 2 or 3"));
  EXPECT_THAT([] { read("0,a,ACGTXACGTACGTA\n1,b,$\n"); }, refuses_with("line 1:"));
  EXPECT_THAT([] { read("MKVLEEFPQRSTIL,1\n"); }, refuses_with("protein"));
}

TEST(Readers, TellLabelsFromWrappedSequence) {
  EXPECT_THAT(read(">a\n@\nT\n>b\n$\nN\n"), ElementsAre("a|@|T", "b|$|N"));
  EXPECT_THAT(read(">a\nACGTACGTAC\nGTAC\n>b\n$\n"), ElementsAre("a|@|", "b|$|"));
}

TEST(Readers, KeepQuotesAndCommasInNames) {
  EXPECT_THAT(read(">\"A1,2\"_6\tx\n@\n0\n"), ElementsAre("\"A1,2\"_6 x|@|0"));
  EXPECT_THAT(read("id\tsequence\n\"A1,2\"_6\t@\n"), ElementsAre("\"A1,2\"_6|@|"));
}

TEST(Readers, TakeColumnsByOption) {
  EXPECT_THAT(read("gene,DNA 5p,kind,label\na,@,x,0\n", {"dna 5p", "kind", "gene"}),
              ElementsAre("a|@|x"));
  EXPECT_THAT([] { read("sequence,label\n@,0\n", {.label = "kind"}); },
              refuses_with("no column is called 'kind'"));
}

TEST(Readers, NameTheLineAndTheCause) {
  using namespace std::string_view_literals;
  const std::vector<std::pair<std::string_view, std::string>> cases{
      {"\n \n", "is empty"},
      {"sequence,label\n", "holds no records"},
      {">a\n@\n0\n>b\nACGTXACGT\n1\n", "line 5: 'X' at base 5 is not a DNA letter"},
      {">a\n@\n0\n>b\n>c\n$\n1\n", "line 4: record 'b' has no sequence"},
      {"sequence,label\r\n@,0\r\n\r\nMKVLE,1\r\n", "line 4: 'L' at base 4"},
      {"sequence,label\n@,0,7\n", "line 2: the row has 3 cells"},
      {"id,sequence\n\"a,@\n\"b,$\n", "line 2: a quote is opened"},
      {"sequence,label,Label\n@,0,1\n", "line 1: two columns are called"},
      {"left,right\n@,0\n", "found no header"},
      {"s\0e\0q\0"sv, "line 1: this is not plain text"},
      {"0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,@\n0,a,ACG",
       "line 11: the file looks truncated"},
      {"\x1f\x8b\x08", "truncated"},
      {"\x1f\x8b\x77\x77\x77\x77", "corrupt"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT([&] { read(bad.first); }, refuses_with(bad.second)) << bad.first;
}

TEST(Readers, CountLinesAcrossBlocks) {
  // The odd line length walks the CR LF pair over every position of a block's edge.
  std::string text = "seq\r\n";
  for (int i = 0; i < 300'000; ++i) text += "ACG\r\n";
  EXPECT_THAT([&] { read(text + "!"); }, refuses_with("line 300002:"));
}

TEST(Readers, GiveRecordsOrAnInputErrorForAnyBytes) {
  Random random = seeded(2);
  const std::array<std::string, 6> files{">a|0\n@\n>b label=1\n$\n",
                                         "&a|0\n@\n+\nIIIIIIIIIIIIII\n",
                                         "@\t0\n$\t0\n",
                                         ">a\n@\n0\n>b\n$\n1\n",
                                         "0,a,@\n1,b,$\n",
                                         "id,seq,label\n\"a\",@,0\nb,$,1\n"};
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = files[trial % files.size()];
    for (int edit = 0; edit < 3; ++edit) {
      text.replace(random.below(text.size()), random.below(3),
                   random_dna(random, random.below(3), ">\",;\t\r\n A.1|=+&\xff"));
    }
    try {
      for (const std::string& record : read(text))
        ASSERT_EQ(record.find_first_of("\t\r\n"), std::string::npos);
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::HasSubstr("input"));
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace hcnn::test
