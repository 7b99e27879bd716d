// One class's probability along a genome.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>

#include "hcnn/infer/predictor.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

struct Scan {
  std::filesystem::path genome;
  std::filesystem::path regions;  // BED, or empty for the whole genome
  int label = 0;
  std::int64_t stride = 0;
};

struct ScanCounts {
  std::int64_t bins = 0;
  std::int64_t gaps = 0;  // bins with no line, whose windows hold no k-mer
};

// Writes bedGraph. Bins lie end to end from the start of each chromosome, and each is scored by the
// window around its middle. Memory does not depend on the genome.
ScanCounts scan_genome(const Predictor& predictor, const Scan& scan, std::ostream& out,
                       Progress& progress);

}  // namespace hcnn
