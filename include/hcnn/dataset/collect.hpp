// Making a dataset from users' files.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/io/record_reader.hpp"

namespace hcnn {

inline constexpr std::int64_t kMostRecords = 100'000'000;
inline constexpr int kMostClasses = 10'000;

// The records of a text file or of a dataset file.
std::unique_ptr<RecordReader> open_records(const std::filesystem::path& path,
                                           const Columns& columns);

// One dataset of all the records of `inputs`, in order.
Dataset collect_dataset(std::span<const std::filesystem::path> inputs, const Columns& columns,
                        const EncodingChoice& choice);

// The longest record's length, unless a few records are far longer than the rest or all are very
// long: those then take several windows each, and the others are not mostly padding.
int default_window(const Texts& sequences);

}  // namespace hcnn
