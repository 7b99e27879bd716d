// Making a dataset from users' files.
#pragma once

#include <functional>
#include <optional>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/dataset/inputs.hpp"

namespace hcnn {

inline constexpr std::int64_t kMostRecords = 100'000'000;
inline constexpr int kMostClasses = 10'000;
inline constexpr int kLongestDefaultWindow = 4096;

// The class of the negatives that are drawn, and of their positives unless those have one.
inline constexpr const char* kNegativeClass = "negative";
inline constexpr const char* kPositiveClass = "positive";

struct Collecting {
  EncodingChoice encoding;
  std::optional<std::uint64_t> negatives_seed;  // if one is to be drawn for each record
  std::function<void(const std::string&)> say;  // what users should know of how it went
};

// One dataset of all the records of `inputs`, in order.
Dataset collect_dataset(const Inputs& inputs, const Collecting& options = {});

// The longest record's length, unless a few records are far longer than the rest or all are very
// long: those then take several windows each, and the others are not mostly padding.
int default_window(const Texts& sequences);

}  // namespace hcnn
