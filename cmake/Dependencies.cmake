# Finds every library. Nothing is downloaded.
find_package(CLI11 2.4 REQUIRED)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(HighFive 3 REQUIRED)
find_package(hwy 1.4 REQUIRED)
find_package(LibTorch REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(xxhash::headers INTERFACE IMPORTED)
target_include_directories(xxhash::headers INTERFACE "${XXHASH_INCLUDE_DIR}")
