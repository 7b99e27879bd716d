// The paper's tables and Figure 4, with our figures beside the published ones.
#pragma once

#include <string>
#include <vector>

#include "hcnn/report/results.hpp"
#include "hcnn/report/tables.hpp"

namespace hcnn {

// Table 6.
Table curve_measure_table();

// Tables 3 to 6, and the numbers of Figure 4.
std::vector<Table> paper_tables(const std::vector<ModelResults>& results);

// Figure 4, as SVG.
std::string curve_figure(const std::vector<ModelResults>& results);

}  // namespace hcnn
