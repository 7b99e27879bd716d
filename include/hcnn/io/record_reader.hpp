// The one interface through which records of every format are read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace hcnn {

struct Record {
  std::string name;   // never empty: the record's number from 1 where the file gives none
  std::string bases;  // clean, and never empty
  std::string label;  // empty where there is none
  std::int64_t line = 0;
  std::size_t file = 0;  // where a reader has several
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  // Returns false after the last record. Throws InputError for a bad one, or if there is none.
  virtual bool next(Record& record) = 0;

  // Whether the file has a place for labels. A record's may still be empty.
  [[nodiscard]] virtual bool has_labels() const = 0;

  // The file and line of a record, as a message begins.
  [[nodiscard]] virtual std::string place_of(const Record& record) const = 0;
};

// A table's columns, by name or by number from 1. An empty one is found by its usual names.
struct Columns {
  std::string sequence;
  std::string label;
  std::string id;
};

class LineReader;

// The records of a text file, whose format is told from its contents.
std::unique_ptr<RecordReader> read_text_records(std::unique_ptr<LineReader> lines,
                                                const Columns& columns = {});

// Throws InputError unless the record has a label.
void require_label(const RecordReader& reader, const Record& record);

// Throws InputError unless the record holds a k-mer. `place` says where the record is.
void require_kmer(const Record& record, int k, const std::function<std::string()>& place);

}  // namespace hcnn
