#include "hcnn/io/genome.hpp"

#include "hcnn/io/fasta_stream.hpp"
#include "hcnn/sequence/alphabet.hpp"

namespace hcnn {

Genome::Genome(const std::filesystem::path& fasta) {
  FastaStream stream(fasta);
  for (std::string name; stream.next_chromosome(name);) {
    names_.add(name, stream.place());
    for (std::string piece; stream.read_bases(piece); piece.clear()) append(piece);
    starts_.push_back(size_);
  }
}

void Genome::append(std::string_view bases) {
  packed_.resize(divide_up(size_ + bases.size(), 4));
  std::uint8_t* const packed = packed_.data();
  std::int64_t at = size_;
  for (const char letter : bases) {
    packed[at >> 2] |= base_code(letter) << 2 * (at & 3);
    if (!is_base(letter)) {
      if (ambiguous_.empty() || ambiguous_.back().range.end != at ||
          ambiguous_.back().letter != letter)
        ambiguous_.push_back({{at, at}, letter});
      ++ambiguous_.back().range.end;
    }
    ++at;
  }
  size_ = at;
}

std::string Genome::bases(int chromosome, Range range) const {
  const std::int64_t begin = starts_[chromosome] + range.begin;
  const std::int64_t end = begin + range.size();
  std::string text(range.size(), 'N');
  for (std::int64_t at = begin; at < end; ++at)
    text[at - begin] = kBases[packed_[at >> 2] >> 2 * (at & 3) & 3];
  auto run = std::ranges::partition_point(
      ambiguous_, [&](const AmbiguousRun& one) { return one.range.end <= begin; });
  for (; run != ambiguous_.end() && run->range.begin < end; ++run) {
    for (std::int64_t at = std::max(begin, run->range.begin); at < std::min(end, run->range.end);
         ++at)
      text[at - begin] = run->letter;
  }
  return text;
}

}  // namespace hcnn
