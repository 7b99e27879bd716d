// The readers of genomes, intervals and variants.
#include "hcnn/io/genome.hpp"

#include "hcnn/base/names.hpp"
#include "hcnn/io/bed.hpp"
#include "hcnn/io/vcf.hpp"
#include "support/dna.hpp"
#include "support/files.hpp"

namespace hcnn::test {
namespace {

using testing::ElementsAre;
using Lines = std::vector<std::string>;

Lines chromosomes(std::string_view text) {
  const Genome genome(Folder().write("input", text));
  Lines found;
  for (const std::string& name : genome.names().all()) {
    const int number = genome.names().at(name);
    found.push_back(name + ' ' + genome.bases(number, {0, genome.length(number)}));
  }
  return found;
}

Lines intervals(std::string_view text, const Columns& columns = {}) {
  LineReader lines(Folder().write("input", text));
  std::ignore = holds_intervals(lines, false);
  Lines found;
  for (const Interval& one : read_intervals(lines, columns))
    found.push_back(std::format("{} {}{} {}|{}", one.chromosome, one.centre,
                                one.reversed ? "-" : "", one.name, one.label));
  return found;
}

Lines variants(std::string_view text) {
  VcfReader reader(Folder().write("input", text));
  Lines found;
  for (Variant one; reader.next(one);)
    found.push_back(std::format("{} {} {}>{}", one.chromosome, one.position, one.reference,
                                joined(one.alternates, "/")));
  return found;
}

TEST(Genomes, AreTheSameHoweverTheyAreSaved) {
  for (const std::string_view text :
       {">a\nACGTNNRA\n>b\nT\n", "\xef\xbb\xbf>a first\r\nacgu\r\n\r\nnNrA \r\n> b\tx\r\nT",
        "My genome\r>a\rACGTN\rNRA\r>b\rT\r"})
    EXPECT_THAT(chromosomes(text), ElementsAre("a ACGTNNRA", "b T")) << text;
  EXPECT_THAT([] { chromosomes(">a\r\nAC\r\n\r\nAEG\r\n"); },
              refuses_with("line 4: 'E' is not a DNA"));
  EXPECT_THAT([] { chromosomes(">a\nA\n>a\nC\n"); }, refuses_with("a second chromosome"));
  EXPECT_THAT([] { chromosomes("ACGTACGTACGTAC\n>a\nC\n"); }, refuses_with("does not begin"));
}

TEST(Genomes, GiveAnyStretchAcrossBlocks) {
  Random random = seeded(1);
  const std::string first =
      random_dna(random, 262'135, "ACGTACGTNNY");  // the next header spans two blocks
  const std::string second = random_dna(random, 600'000, "ACGTNN");
  const Genome genome(
      Folder().write("input", std::format(">a\n{}\n>second one\n{}\n", first, second)));
  EXPECT_THAT(genome.names().all(), ElementsAre("a", "second"));
  for (int trial = 0; trial < 500; ++trial) {
    const auto begin = static_cast<std::int64_t>(random.below(first.size() - 50));
    ASSERT_EQ(genome.bases(0, {begin, begin + 50}), first.substr(begin, 50));
    ASSERT_EQ(genome.bases(1, {2 * begin, 2 * begin + 7}), second.substr(2 * begin, 7));
  }
}

TEST(Chromosomes, AreFoundByOtherSpellingsButNotOtherNumerals) {
  const auto names_from = [](std::initializer_list<std::string> list) {
    ChromosomeNames names;
    for (const std::string& name : list) names.add(name, "");
    return names;
  };
  const ChromosomeNames human = names_from({"chr1", "chrX", "chrM"});
  EXPECT_EQ(human.find("1"), 0);
  EXPECT_EQ(human.find("Chr01"), 0);
  EXPECT_EQ(human.find("MT"), 2);
  EXPECT_EQ(human.find("10"), std::nullopt);
  EXPECT_THAT([&] { std::ignore = human.find("chrI"); }, refuses_with("Roman"));
  EXPECT_THAT([&] { std::ignore = names_from({"IX", "X"}).find("chr10"); }, refuses_with("Roman"));
  EXPECT_THAT([&] { std::ignore = names_from({"1", "chr1"}).find("Chr1"); },
              refuses_with("could be"));
}

TEST(Intervals, AreTheSameHoweverTheyAreSaved) {
  for (const std::string_view text :
       {"c\t10\t20\ta\t0\t-\nd\t100000\t100002\n",
        "browser position c:1-9\r\ntrack name=\"a b\" 1 2\r\n# note\r\nc  10 20 a 0 "
        "-\r\n\r\ntrack\r\nd 1e+05 100002.0 .\r\n",
        "My peaks\nchrom;start;end;strand;name\n\"c\";10;20;-;a\n;;;;\nd;100000;100002;+;\n",
        "c\t0\t90\ta\t5\t-\t1\t2\t3\t15\nd\t100000\t100002\t.\t5\t.\t1\t2\t3\t-1\n"})
    EXPECT_THAT(intervals(text), ElementsAre("c 15- a|", "d 100001 d:100000-100002|")) << text;
  EXPECT_THAT(intervals("c\t1\t3\t1.0\n", {.label = "4"}), ElementsAre("c 2 c:1-3|1"));
  EXPECT_THAT(intervals("#chr\tstart\tend\tlabel\nc\t1\t3\tx\n"), ElementsAre("c 2 c:1-3|x"));
  EXPECT_THAT([] { intervals("c\t-5\t3\nc\t1\t3\n"); },
              refuses_with("line 1: this is not an interval"));
  EXPECT_THAT([] { intervals("c\t1\t3\nc\t9\t4\n"); }, refuses_with("line 2: the end is before"));
}

TEST(Variants, AreTheSameHoweverTheyAreSaved) {
  for (const std::string_view text :
       {"##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\nc\t5\t.\tA\tT,<DEL>\t.\t.\t\"\n",
        "Calls\r\n\"##INFO=<a,b>\"\r\n#CHROM\r\n\r\nc\t5\t\tA\t\"T,<DEL>\"\r\n",
        "c 5  . A T,<DEL>"})
    EXPECT_THAT(variants(text), ElementsAre("c 5 A>T/<DEL>")) << text;
  EXPECT_THAT([] { variants("#CHROM\nc\tfive\t.\tA\tT\n"); },
              refuses_with("line 2: this is not a variant"));
}

TEST(GenomeReaders, GiveResultsOrAnInputErrorForAnyBytes) {
  using namespace std::string_view_literals;
  const std::array<std::pair<std::string, std::function<Lines(std::string_view)>>, 4> readers{
      {{">a x\nACGTNN\nAC\n>b\nT\n", chromosomes},
       {"track\nc\t0\t90\ta\t5\t-\t1\t2\t3\t15\nd\t1\t2\n",
        [](std::string_view text) { return intervals(text); }},
       {"chr,start,end,label\nc,0,9,x\n", [](std::string_view text) { return intervals(text); }},
       {"#CHROM\nc\t5\t.\tA\tT,G\t.\nd 6 x AC A\n", variants}}};
  Random random = seeded(3);
  int accepted = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    auto [text, read] = readers[trial % readers.size()];
    for (int edit = 0; edit < 3; ++edit)
      text.replace(random.below(text.size()), random.below(3),
                   random_dna(random, random.below(3), ">\",;\t\r\n A.9e-#\xff\0"sv));
    if (trial % 41 == 0)
      std::ranges::generate(text, [&] { return static_cast<char>(random.next()); });
    try {
      for (const std::string& line : read(text))
        ASSERT_EQ(line.find_first_of("\t\r\n"), std::string::npos);
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::HasSubstr("input"));
    }
  }
  EXPECT_GT(accepted, 400);
}

}  // namespace
}  // namespace hcnn::test
