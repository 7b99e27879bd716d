# Finds the NCCL that goes with LibTorch, and defines NCCL::NCCL. pip puts it beside the `torch`
# folder, with no unversioned name.
set(wheel_nccl "${LibTorch_INCLUDE_DIR}/../../nvidia/nccl")
if(EXISTS "${wheel_nccl}" AND NOT NCCL_ROOT)
  cmake_path(SET wheel_nccl NORMALIZE "${wheel_nccl}")
  set(nccl_search PATHS "${wheel_nccl}" NO_DEFAULT_PATH)
endif()
find_path(NCCL_INCLUDE_DIR nccl.h PATH_SUFFIXES include ${nccl_search})
find_library(NCCL_LIBRARY NAMES nccl libnccl.so.2 PATH_SUFFIXES lib ${nccl_search})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(NCCL REQUIRED_VARS NCCL_LIBRARY NCCL_INCLUDE_DIR)

if(NCCL_FOUND AND NOT TARGET NCCL::NCCL)
  add_library(NCCL::NCCL INTERFACE IMPORTED)
  target_include_directories(NCCL::NCCL INTERFACE "${NCCL_INCLUDE_DIR}")
  target_link_libraries(NCCL::NCCL INTERFACE "${NCCL_LIBRARY}")
endif()
