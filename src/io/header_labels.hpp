// Labels in the headers of FASTA and FASTQ records.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hcnn {

// The value of a label=X or class=X field, or else what follows the last '|'. May be empty.
std::string_view label_in_header(std::string_view header);

// Whether a file's first headers hold labels, and not accessions between their bars.
bool headers_hold_labels(const std::vector<std::string>& headers);

}  // namespace hcnn
