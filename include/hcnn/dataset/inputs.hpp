// Users' files of any format, read as one list of records.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/io/genome.hpp"
#include "hcnn/io/record_reader.hpp"

namespace hcnn {

struct Input {
  std::filesystem::path path;
  std::string label;         // of all its records, if not empty
  std::optional<Part> part;  // of a given split
};

struct Inputs {
  std::vector<Input> files;
  Columns columns;
  std::filesystem::path genome;  // that intervals are cut from
};

// Where a record was cut from a genome.
struct Locus {
  int chromosome = 0;
  Range range;  // the interval and its window together
};

class InputReader final : public RecordReader {
 public:
  // An interval becomes a window of `width` bases, by default the intervals' median width.
  InputReader(Inputs inputs, std::optional<int> width);
  InputReader(const InputReader&) = delete;
  InputReader& operator=(const InputReader&) = delete;
  ~InputReader() override;

  bool next(Record& record) override;
  [[nodiscard]] bool has_labels() const override { return has_labels_; }
  [[nodiscard]] std::string place_of(const Record& record) const override;

  // Of the record that was read last.
  [[nodiscard]] const std::optional<Locus>& locus() const { return locus_; }

  // Null unless there are intervals.
  [[nodiscard]] const Genome* genome() const { return genome_ ? &*genome_ : nullptr; }
  [[nodiscard]] int width() const { return width_; }

  // On the windows that were cut so far, or empty.
  [[nodiscard]] std::string remark() const;

 private:
  struct File;

  void open(std::size_t index);
  bool cut_next(File& file, Record& record);

  Inputs inputs_;
  std::vector<File> files_;
  std::size_t current_ = 0;
  bool has_labels_ = false;
  std::optional<Genome> genome_;
  int width_ = 0;
  std::optional<Locus> locus_;
  std::int64_t cut_ = 0;
  std::int64_t past_end_ = 0;
  std::int64_t moved_ = 0;
};

}  // namespace hcnn
