#include "hcnn/io/vcf.hpp"

#include <algorithm>
#include <array>

#include "hcnn/base/error.hpp"
#include "io/cells.hpp"
#include "io/text_reader.hpp"

namespace hcnn {
namespace {

// Spreadsheets quote the lines that hold commas.
bool is_header(std::string_view text) {
  text = trimmed(text);
  return text.starts_with('#') || text.starts_with("\"#") ||
         lower_case(text.substr(0, 9)) == "chrom\tpos";
}

// Later cells may hold anything, so they are not looked at. Returns whether the line is a variant.
bool split_variant(std::string_view text, std::vector<std::string>& cells) {
  constexpr std::size_t kCells = 5;
  const char separator = text.find('\t') == std::string_view::npos ? ' ' : '\t';
  split_row(text, separator, cells, kCells);
  return cells.size() >= kCells && as_position(cells[1]) &&
         std::ranges::none_of(std::array{0, 3, 4}, [&](int i) { return cells[i].empty(); });
}

}  // namespace

VcfReader::VcfReader(const std::filesystem::path& path) : lines_(path) {
  if (lines_.peek() == nullptr) refuse("{}: is empty; give a VCF file", lines_.name());
  std::vector<std::string> cells;
  for (std::size_t ahead = 0; ahead < kMostTitleLines && lines_.peek(ahead) != nullptr; ++ahead) {
    if (is_header(lines_.peek(ahead)->text)) {
      for (Line title; ahead > 0; --ahead) lines_.next(title);
      return;
    }
    if (split_variant(lines_.peek(ahead)->text, cells)) return;
  }
}

bool VcfReader::next(Variant& variant) {
  Line line;
  do {
    if (!lines_.next(line)) return false;
  } while (is_header(line.text));
  std::vector<std::string> cells;
  if (!split_variant(line.text, cells))
    lines_.refuse_at(line.number,
                     "this is not a variant; give CHROM, POS, ID, REF and ALT, parted by tabs");
  if (!line.ended && cells.size() < width_)
    lines_.refuse_at(line.number,
                     "the file looks truncated: its last line stops after ALT; copy it again");
  width_ = cells.size();
  variant = {.chromosome = clean_name(cells[0]),
             .position = as_position(cells[1]).value_or(0),
             .id = clean_name(cells[2]),
             .reference = clean_name(cells[3]),
             .line = line.number};
  split_cells(clean_name(cells[4]), ',', variant.alternates);
  return true;
}

}  // namespace hcnn
