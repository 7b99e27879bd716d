// Turning labels into classes, and refusing sets of labels that cannot be what was meant.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "hcnn/io/record_reader.hpp"

namespace hcnn {

class ClassTable {
 public:
  // A provisional number for the record's label.
  std::int32_t add(const RecordReader& reader, const Record& record);

  // Returns the class names, numbers by value and then text by its bytes, and renumbers `labels`.
  std::vector<std::string> finish(std::vector<std::int32_t>& labels) const;

 private:
  struct Class {
    std::string name;
    std::string first_place;
    std::int64_t records = 0;
  };

  void check(const std::vector<std::int32_t>& labels) const;
  void check_spellings(std::int32_t last_label, std::int64_t numbers) const;

  std::vector<Class> classes_;
  std::unordered_map<std::string, std::int32_t> numbers_;
};

}  // namespace hcnn
