#include "hcnn/infer/scan.hpp"

#include <map>

#include "hcnn/io/bed.hpp"
#include "hcnn/io/fasta_stream.hpp"
#include "hcnn/io/genome.hpp"

namespace hcnn {
namespace {

// Which bins are wanted.
class Regions {
 public:
  explicit Regions(const std::filesystem::path& bed) {
    if (bed.empty()) return;
    LineReader lines(bed);
    file_ = lines.name();
    for (Interval& interval : read_intervals(lines))
      by_key_[chromosome_key(interval.chromosome)].push_back(std::move(interval));
    for (auto& [key, intervals] : by_key_)
      std::ranges::sort(intervals, {}, [](const Interval& one) { return one.range.begin; });
  }

  void enter(const std::string& chromosome) {
    const auto found = by_key_.find(chromosome_key(chromosome));
    ahead_ = found == by_key_.end() ? std::span<const Interval>() : found->second;
  }

  [[nodiscard]] bool exhausted() const { return !by_key_.empty() && ahead_.empty(); }

  // Bins must come in order.
  bool touch(Range bin) {
    while (!ahead_.empty() &&
           std::max(ahead_.front().range.end, ahead_.front().range.begin + 1) <= bin.begin)
      ahead_ = ahead_.subspan(1);
    return by_key_.empty() || (!ahead_.empty() && ahead_.front().range.begin < bin.end);
  }

  // At a chromosome's end.
  void require_inside(std::int64_t length) const {
    if (ahead_.empty() || ahead_.back().range.begin < length) return;
    refuse(
        "{}, line {}: the region lies wholly past the end of its chromosome, which has {} bases; "
        "give "
        "the genome of the same assembly",
        file_, ahead_.back().line, length);
  }

  void require_found(const ChromosomeNames& names) const {
    for (const auto& [key, intervals] : by_key_) {
      try {
        std::ignore = names.at(intervals.front().chromosome);
      } catch (const InputError& error) {
        refuse("{}, line {}: {}", file_, intervals.front().line, error.what());
      }
    }
  }

 private:
  std::string file_;
  std::map<std::string, std::vector<Interval>> by_key_;
  std::span<const Interval> ahead_;
};

bool has_kmer(std::string_view bases, int k) {
  return !std::ranges::search_n(bases, k, true, {}, is_base).empty();
}

// Each bin as a record, whose name is the first three columns of its line.
class BinReader final : public RecordReader {
 public:
  BinReader(const Scan& scan, const Encoding& encoding)
      : stream_(scan.genome), regions_(scan.regions), stride_(scan.stride), encoding_(encoding) {}

  bool next(Record& record) override {
    for (;;) {
      if (!fill() && !next_chromosome()) return false;
      if (bin_ >= read()) continue;
      const Range bin{bin_, std::min(bin_ + stride_, read())};
      bin_ = bin.end;
      if (!regions_.touch(bin)) continue;
      const Range window = window_around((bin.begin + bin.end) / 2, encoding_.length, read());
      record.bases.assign(bases_, window.begin - dropped_, window.size());
      if (has_kmer(record.bases, encoding_.k)) {
        record.name = std::format("{}\t{}\t{}", names_.all().back(), bin.begin, bin.end);
        return true;
      }
      ++gaps;
    }
  }

  [[nodiscard]] bool has_labels() const override { return false; }
  [[nodiscard]] std::string place_of(const Record& /*record*/) const override {
    return stream_.place();
  }

  std::int64_t gaps = 0;

 private:
  // How much of the chromosome has been read.
  [[nodiscard]] std::int64_t read() const { return dropped_ + std::ssize(bases_); }

  // Reads past the next bin's window, or to the chromosome's end. Returns false if it has no more
  // bins.
  bool fill() {
    if (!open_) return false;
    if (regions_.exhausted()) return false;
    const std::int64_t wanted = bin_ + stride_ + encoding_.length;
    if (read() < wanted && !ended_) {
      const std::int64_t spent = std::max<std::int64_t>(0, bin_ - encoding_.length - dropped_);
      bases_.erase(0, spent);
      dropped_ += spent;
      while (read() < wanted && !ended_) ended_ = !stream_.read_bases(bases_);
    }
    if (bin_ < read()) return true;
    regions_.require_inside(read());
    return false;
  }

  bool next_chromosome() {
    do {
      std::string name;
      open_ = stream_.next_chromosome(name);
      if (!open_) {
        regions_.require_found(names_);
        return false;
      }
      names_.add(name, stream_.place());
      regions_.enter(name);
      bases_.clear();
      bin_ = dropped_ = 0;
      ended_ = false;
    } while (!fill());
    return true;
  }

  FastaStream stream_;
  Regions regions_;
  std::int64_t stride_;
  Encoding encoding_;
  ChromosomeNames names_;
  bool open_ = false;   // a chromosome has been begun,
  bool ended_ = false;  // and read to its end
  std::string bases_;
  std::int64_t dropped_ = 0;  // before bases_
  std::int64_t bin_ = 0;      // where the next begins
};

}  // namespace

ScanCounts scan_genome(const Predictor& predictor, const Scan& scan, std::ostream& out,
                       Progress& progress) {
  BinReader reader(scan, predictor.spec().encoding);
  ScanCounts counts;
  progress.begin("scanning", "bins");
  predictor.predict_each(reader, [&](const Record& bin, std::span<const float> probabilities) {
    out << std::format("{}\t{:.6g}\n", bin.name, probabilities[scan.label]);
    progress.update(++counts.bins);
  });
  counts.gaps = reader.gaps;
  return counts;
}

}  // namespace hcnn
