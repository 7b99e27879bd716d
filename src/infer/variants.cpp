#include "hcnn/infer/variants.hpp"

#include "hcnn/base/names.hpp"

namespace hcnn {
namespace {

struct Row {
  std::string start;  // the cells before the status
  std::string_view status;
  std::int64_t reference = -1;  // its windows among those that wait, if it is scored
  std::int64_t alternate = -1;
};

// Empty unless it is all DNA.
std::string bases_of(const std::string& allele) {
  std::string bases;
  return append_clean(allele, bases) == std::string::npos ? bases : "";
}

// The window around `place` of a chromosome in which `replaced` bases there have become `allele`.
std::string edited_window(const Genome& genome, int chromosome, std::int64_t place,
                          std::int64_t replaced, const std::string& allele, std::int64_t width) {
  const std::int64_t length = genome.length(chromosome);
  const std::int64_t from = std::max<std::int64_t>(0, place - width);
  const std::string around =
      genome.bases(chromosome, {from, place}) + allele +
      genome.bases(chromosome, {place + replaced, std::min(length, place + replaced + width)});
  const Range window = window_around(place, width, length - replaced + std::ssize(allele));
  return around.substr(window.begin - from, window.size());
}

class Scorer {
 public:
  Scorer(const Predictor& predictor, const Genome& genome, std::ostream& out)
      : predictor_(predictor),
        genome_(genome),
        out_(out),
        width_(predictor.spec().encoding.length) {
    out << "chrom\tpos\tid\tref\talt\tstatus";
    for (const char* prefix : {"\tref_p_", "\talt_p_", "\tdelta_"}) {
      for (const std::string& name : predictor.spec().classes) out << prefix << name;
    }
    out << '\n';
  }

  void add(const Variant& variant, std::optional<int> chromosome) {
    const std::string reference = bases_of(variant.reference);
    const std::int64_t place = variant.position - 1;
    const std::int64_t end = place + std::ssize(reference);
    const bool matches = chromosome && !reference.empty() && place >= 0 &&
                         end <= genome_.length(*chromosome) &&
                         genome_.bases(*chromosome, {place, end}) == reference;
    std::int64_t reference_window = -1;
    for (const std::string& text : variant.alternates) {
      Row& row = rows_.emplace_back(
          std::format("{}\t{}\t{}\t{}\t{}", variant.chromosome, variant.position,
                      variant.id.empty() ? "." : variant.id, variant.reference, text));
      const std::string alternate = bases_of(text);
      row.status = !chromosome         ? "unknown_chromosome"
                   : alternate.empty() ? "symbolic"
                                       : "ref_mismatch";
      if (!matches || alternate.empty()) continue;
      if (reference_window < 0)
        reference_window = wait(
            genome_.bases(*chromosome, window_around(place, width_, genome_.length(*chromosome))));
      row.reference = reference_window;
      row.alternate = wait(
          edited_window(genome_, *chromosome, place, std::ssize(reference), alternate, width_));
      const Range seen = window_around(
          place, width_,
          genome_.length(*chromosome) - std::ssize(reference) + std::ssize(alternate));
      row.status = place + std::ssize(alternate) <= seen.end ? "ok" : "partial";
    }
    if (std::ssize(rows_) >= predictor_.windows_at_once()) flush();
  }

  void flush() {
    const Probabilities scores = predictor_.predict(windows_);
    for (const Row& row : rows_) {
      std::string line = std::format("{}\t{}", row.start, row.status);
      for (int column = 0; column < 3 * scores.classes; ++column) {
        if (row.reference < 0) {
          line += "\tNA";
          continue;
        }
        const float before = scores.row(row.reference)[column % scores.classes];
        const float after = scores.row(row.alternate)[column % scores.classes];
        line += std::format("\t{}",
                            std::array{before, after, after - before}.at(column / scores.classes));
      }
      out_ << line << '\n';
      ++counts[std::string(row.status)];
    }
    rows_.clear();
    windows_ = {};
  }

  std::map<std::string, std::int64_t> counts;

 private:
  std::int64_t wait(const std::string& window) {
    windows_.push_back(window);
    return windows_.size() - 1;
  }

  const Predictor& predictor_;
  const Genome& genome_;
  std::ostream& out_;
  std::int64_t width_;
  std::vector<Row> rows_;
  Texts windows_;
};

}  // namespace

std::map<std::string, std::int64_t> score_variants(const Predictor& predictor, VcfReader& vcf,
                                                   const Genome& genome, std::ostream& out,
                                                   Progress& progress) {
  Scorer scorer(predictor, genome, out);
  progress.begin("scoring", "variants");
  std::int64_t variants = 0;
  for (Variant variant; vcf.next(variant); progress.update(++variants)) {
    std::optional<int> chromosome;
    try {
      chromosome = genome.names().find(variant.chromosome);
    } catch (const InputError& error) {
      vcf.lines().refuse_at(variant.line, error.what());
    }
    scorer.add(variant, chromosome);
  }
  scorer.flush();
  return scorer.counts;
}

}  // namespace hcnn
