// How much each variant changes each class's probability.
#pragma once

#include <cstdint>
#include <map>
#include <ostream>
#include <string>

#include "hcnn/infer/predictor.hpp"
#include "hcnn/io/genome.hpp"
#include "hcnn/io/vcf.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

// Writes a row for each alternate allele, in order. Returns how many rows have each status.
std::map<std::string, std::int64_t> score_variants(const Predictor& predictor, VcfReader& vcf,
                                                   const Genome& genome, std::ostream& out,
                                                   Progress& progress);

}  // namespace hcnn
