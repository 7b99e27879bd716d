# Finds every library. Nothing is downloaded.
find_package(CLI11 2.4 REQUIRED)
find_package(CURL REQUIRED)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(HighFive 3 REQUIRED)
find_package(hwy 1.4 REQUIRED)
find_package(LibTorch REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)

if(HCNN_CUDA)
  # Machine code from Turing to Hopper. Later GPUs compile Hopper's PTX when they load it.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures")
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # the one copy that LibTorch uses too
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  find_package(NCCL REQUIRED)
endif()

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(xxhash::headers INTERFACE IMPORTED)
target_include_directories(xxhash::headers INTERFACE "${XXHASH_INCLUDE_DIR}")

find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(toml::headers INTERFACE IMPORTED)
target_include_directories(toml::headers INTERFACE "${TOML_INCLUDE_DIR}")

find_path(SVM_INCLUDE_DIR svm.h PATH_SUFFIXES libsvm REQUIRED)
find_library(SVM_LIBRARY NAMES svm libsvm.so.4 libsvm.so.3 REQUIRED)
add_library(libsvm::svm INTERFACE IMPORTED)
target_include_directories(libsvm::svm INTERFACE "${SVM_INCLUDE_DIR}")
target_link_libraries(libsvm::svm INTERFACE "${SVM_LIBRARY}")
