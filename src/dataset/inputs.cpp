#include "hcnn/dataset/inputs.hpp"

#include <algorithm>

#include "hcnn/base/error.hpp"
#include "hcnn/dataset/collect.hpp"
#include "hcnn/dataset/file.hpp"
#include "hcnn/io/bed.hpp"

namespace hcnn {
namespace {

int usual_width(std::vector<std::int64_t> widths) {
  constexpr int kNarrowest = 20;  // below it, intervals mark points such as summits
  constexpr int kAroundPoints = 200;
  const auto median = widths.begin() + std::ssize(widths) / 2;
  std::ranges::nth_element(widths, median);
  return *median < kNarrowest
             ? kAroundPoints
             : static_cast<int>(std::min<std::int64_t>(*median, kLongestDefaultWindow));
}

}  // namespace

// One of text, a dataset and intervals.
struct InputReader::File {
  std::string place_prefix;  // empty until it is opened
  std::unique_ptr<RecordReader> text;
  std::optional<Dataset> dataset;
  std::vector<Interval> intervals;
  std::int64_t read = 0;
};

InputReader::InputReader(Inputs inputs, std::optional<int> width)
    : inputs_(std::move(inputs)), files_(inputs_.files.size()) {
  std::vector<std::int64_t> widths;
  for (std::size_t index = 0; index < (inputs_.genome.empty() ? 1 : files_.size()); ++index) {
    open(index);
    for (const Interval& interval : files_[index].intervals)
      widths.push_back(interval.range.size());
  }
  const File& first = files_.front();
  has_labels_ =
      !inputs_.files.front().label.empty() || first.dataset ||
      (first.text && first.text->has_labels()) ||
      std::ranges::any_of(first.intervals, [](const Interval& one) { return !one.label.empty(); });
  if (widths.empty()) return;
  width_ = width ? *width : usual_width(std::move(widths));
  genome_.emplace(inputs_.genome);
}

InputReader::~InputReader() = default;

void InputReader::open(std::size_t index) {
  File& file = files_[index];
  const std::filesystem::path& path = inputs_.files[index].path;
  if (is_hdf5(path)) {
    file.place_prefix = path.string() + ", record";
    file.dataset = read_dataset(path);
    return;
  }
  auto lines = std::make_unique<LineReader>(path);
  file.place_prefix = lines->name() + ", line";
  if (!inputs_.columns.sequence.empty() || !holds_intervals(*lines, !inputs_.genome.empty())) {
    file.text = read_text_records(std::move(lines), inputs_.columns);
  } else if (inputs_.genome.empty()) {
    refuse("{}: holds intervals and no sequences; give --genome a FASTA file to cut them from",
           lines->name());
  } else {
    file.intervals = read_intervals(*lines, inputs_.columns);
  }
}

bool InputReader::cut_next(File& file, Record& record) {
  if (!genome_ || file.read == std::ssize(file.intervals)) return false;
  Interval& interval = file.intervals[file.read++];
  record.line = interval.line;
  int chromosome = 0;
  try {
    chromosome = genome_->names().at(interval.chromosome);
  } catch (const InputError& error) {
    refuse("{}: {}", place_of(record), error.what());
  }
  const std::int64_t length = genome_->length(chromosome);
  if (interval.range.begin >= length) {
    refuse(
        "{}: the interval lies wholly past the end of {}, which has {} bases; give the genome of "
        "the same assembly, or remove the line",
        place_of(record), shown(interval.chromosome), length);
  }
  const Range window = window_around(interval.centre, width_, length);
  ++cut_;
  past_end_ += interval.range.end > length ? 1 : 0;
  moved_ += window.begin != interval.centre - width_ / 2 || window.size() < width_ ? 1 : 0;
  record.name = std::move(interval.name);
  record.label = std::move(interval.label);
  record.bases = genome_->bases(chromosome, window);
  if (interval.reversed) record.bases = reverse_complement(record.bases);
  locus_ = {
      chromosome,
      {std::min(window.begin, interval.range.begin), std::max(window.end, interval.range.end)}};
  return true;
}

bool InputReader::next(Record& record) {
  locus_.reset();
  for (; current_ < files_.size(); ++current_) {
    File& file = files_[current_];
    if (file.place_prefix.empty()) open(current_);
    record.file = current_;
    if (file.dataset && file.read < file.dataset->records()) {
      record.name = file.dataset->names[file.read];
      record.bases = file.dataset->sequences[file.read];
      record.label = file.dataset->classes[file.dataset->labels[file.read]];
      record.line = ++file.read;
    } else if (!(file.text ? file.text->next(record) : !file.dataset && cut_next(file, record))) {
      file = {.place_prefix = file.place_prefix};
      continue;
    }
    if (!inputs_.files[current_].label.empty()) record.label = inputs_.files[current_].label;
    return true;
  }
  return false;
}

std::string InputReader::place_of(const Record& record) const {
  return std::format("{} {}", files_[record.file].place_prefix, record.line);
}

std::string InputReader::remark() const {
  if (cut_ == 0) return "";
  return std::format(
      "Cut {} windows of {} bases around summits or centres; {} intervals run past the end "
      "of a chromosome, and {} windows were moved inward to fit",
      cut_, width_, past_end_, moved_);
}

}  // namespace hcnn
