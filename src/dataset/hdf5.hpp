// What the dataset file needs of HDF5: opening, text attributes and arrays written on all threads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <highfive/H5File.hpp>
#include <string>
#include <vector>

#include "hcnn/base/parallel.hpp"

namespace hcnn::hdf5 {

HighFive::File open(const std::filesystem::path& path, HighFive::File::AccessMode mode);

// Texts have a fixed length, which puts them under the checksum of the file's header.
void write_text(HighFive::File& file, const std::string& name, const std::string& text);
void write_texts(HighFive::File& file, const std::string& name,
                 const std::vector<std::string>& texts);
std::vector<std::string> read_texts(const HighFive::File& file, const std::string& name);

// Writes the given rows of an array to the memory at the pointer. Called from many threads.
using FillRows = std::function<void(Range, void*)>;

// Creates a chunked, compressed and checksummed array.
void write_array(HighFive::File& file, const std::string& name, const HighFive::DataType& type,
                 const std::vector<std::size_t>& shape, const FillRows& fill);

}  // namespace hcnn::hdf5
