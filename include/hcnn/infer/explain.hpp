// The folder that explains a file's records: tables, logos and images.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>

#include "hcnn/infer/predictor.hpp"
#include "hcnn/io/atomic_file.hpp"
#include "hcnn/report/progress.hpp"

namespace hcnn {

enum class Method : std::uint8_t { mutagenesis, gradient };
constexpr auto names_of(Method /*tag*/) { return std::array{"mutagenesis", "gradient"}; }

struct Explaining {
  std::filesystem::path folder;
  std::set<Method> methods;    // if empty, all that the model has
  std::optional<int> label;    // by default each record's predicted class
  std::int64_t pictures = 20;  // how many of the first records are drawn
  Existing existing = Existing::keep;
};

// Returns the number of records.
std::int64_t explain(const Predictor& predictor, RecordReader& reader, const Explaining& options,
                     Progress& progress);

}  // namespace hcnn
