// Drawing windows of a genome that match given ones in GC content.
#pragma once

#include <vector>

#include "hcnn/base/random.hpp"
#include "hcnn/dataset/inputs.hpp"

namespace hcnn {

// The share of G and C among the letters that are not ambiguous.
double gc_share(std::string_view bases);

// For each positive, a window of `width` bases with the nearest GC share that is left. They lie on
// the positives' chromosomes, have no ambiguous letter, and touch neither a positive nor each
// other. Throws InputError if the genome has too few.
std::vector<Locus> draw_negatives(const Genome& genome, const std::vector<Locus>& positives,
                                  const Texts& sequences, int width, Random random);

}  // namespace hcnn
