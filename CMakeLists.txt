cmake_minimum_required(VERSION 3.26)
project(hcnn VERSION 0.1.0 LANGUAGES C CXX) # FindHDF5 and FindMPI probe with C.

option(HCNN_CUDA "Build the GPU path" OFF)
option(HCNN_TESTS "Build the tests" ON)
option(HCNN_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Installed programs look for libraries beside themselves, and then where they were at the build.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Dependencies)
include(Targets)

add_subdirectory(src)
add_subdirectory(preprocess)
add_subdirectory(launch)
add_subdirectory(slurm)
if(HCNN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

cmake_path(GET MPIEXEC_EXECUTABLE PARENT_PATH HCNN_MPI_BIN)
configure_file(cmake/activate.in activate @ONLY)
include(Install)
