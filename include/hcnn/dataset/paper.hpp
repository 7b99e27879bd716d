// The paper's eleven datasets, and the figures that it publishes for them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace hcnn {

inline constexpr std::string_view kPaperRepository = "Bojian/Hilbert-CNN";
inline constexpr std::string_view kPaperCommit = "5754b8ba45452acae1829c96533c5b3612bf32b7";

// The columns of Table 3.
inline constexpr std::array kPaperModels{"svm", "lstm", "seq-cnn", "seq-hcnn", "hcnn"};

struct PaperDataset {
  std::string_view name;
  std::string_view stem;  // of its file in the repository's data folder
  std::int64_t records;
  std::string_view blob_id;
  std::array<double, 5> accuracy;   // Table 3, in per cent, by kPaperModels
  std::array<const char*, 4> time;  // Table 4, by kPaperModels without the SVM
  std::array<double, 8>
      ranking;  // Table 5: recall, precision, AP and AUC, each of seq-HCNN and HCNN
};

std::span<const PaperDataset> paper_datasets();

// By name or stem, in any case. Null if it is none of the paper's.
const PaperDataset* find_paper_dataset(std::string_view name);

}  // namespace hcnn
