# Finds LibTorch in a conda environment, an unpacked archive or a pip wheel's `torch` folder.
# Name the folder in LibTorch_ROOT or CMAKE_PREFIX_PATH. Defines LibTorch::cpu and, with
# HCNN_CUDA, LibTorch::cuda.
#
# Torch's own CMake package is passed over: a CUDA build of it demands the whole CUDA toolkit and
# replaces the project's architecture flags.
find_path(LibTorch_INCLUDE_DIR ATen/ATen.h)
find_library(LibTorch_CPU_LIBRARY torch_cpu)
find_library(LibTorch_C10_LIBRARY c10)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
  REQUIRED_VARS LibTorch_CPU_LIBRARY LibTorch_C10_LIBRARY LibTorch_INCLUDE_DIR)

if(LibTorch_FOUND AND NOT TARGET LibTorch::cpu)
  add_library(LibTorch::cpu INTERFACE IMPORTED)
  target_include_directories(LibTorch::cpu INTERFACE
    "${LibTorch_INCLUDE_DIR}" "${LibTorch_INCLUDE_DIR}/torch/csrc/api/include")
  target_link_libraries(LibTorch::cpu INTERFACE "${LibTorch_CPU_LIBRARY}" "${LibTorch_C10_LIBRARY}")
endif()

if(LibTorch_FOUND AND HCNN_CUDA AND NOT TARGET LibTorch::cuda)
  cmake_path(GET LibTorch_CPU_LIBRARY PARENT_PATH LibTorch_LIBRARY_DIR)
  find_library(LibTorch_CUDA_LIBRARY torch_cuda HINTS "${LibTorch_LIBRARY_DIR}" REQUIRED)
  find_library(LibTorch_C10_CUDA_LIBRARY c10_cuda HINTS "${LibTorch_LIBRARY_DIR}" REQUIRED)
  add_library(LibTorch::cuda INTERFACE IMPORTED)
  target_link_libraries(LibTorch::cuda INTERFACE
    "${LibTorch_CUDA_LIBRARY}" "${LibTorch_C10_CUDA_LIBRARY}" LibTorch::cpu)
  # The library registers its operators as it loads, so the linker must keep it.
  target_link_options(LibTorch::cuda INTERFACE "LINKER:--no-as-needed")
endif()
