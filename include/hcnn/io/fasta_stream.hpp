// A genome's FASTA file a piece at a time, in memory that depends on no length in it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "hcnn/io/input_file.hpp"

namespace hcnn {

class FastaStream {
 public:
  explicit FastaStream(const std::filesystem::path& path) : file_(path) {}

  // Moves to the next chromosome and gives the first word of its header. Returns false at the end.
  bool next_chromosome(std::string& name);

  // Appends some of the chromosome's clean bases, perhaps none. Returns false at its end.
  bool read_bases(std::string& bases);

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  // The file and the line that was reached, as a message begins.
  [[nodiscard]] std::string place() const;

 private:
  bool refill();
  std::string_view next_piece();
  std::string rest_of_line();

  InputFile file_;
  std::string block_;
  std::size_t place_ = 0;
  std::int64_t line_ = 1;
  bool after_carriage_return_ = false;
  bool at_line_start_ = true;
  bool begun_ = false;
};

}  // namespace hcnn
