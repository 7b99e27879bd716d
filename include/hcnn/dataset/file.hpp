// The dataset file, whose layout docs/formats.md gives.
#pragma once

#include <filesystem>
#include <vector>

#include "hcnn/dataset/dataset.hpp"
#include "hcnn/io/atomic_file.hpp"

namespace hcnn {

inline constexpr int kNewestDatasetFormat = 2;

// Lines with the versions of HDF5 and zlib.
std::string file_libraries();

bool is_hdf5(const std::filesystem::path& path);

// Images are made, compressed and written a few chunks at a time.
void write_dataset(const std::filesystem::path& path, const Dataset& dataset, Existing existing);

// These throw InputError for a file that is damaged, foreign or of a newer version.
Dataset read_dataset(const std::filesystem::path& path);
std::vector<Pixel> read_images(const std::filesystem::path& path, const Texts& sequences,
                               const Encoding& encoding);

}  // namespace hcnn
