# The installed tree: programs, headers, libraries and the CMake package. It can be moved.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/hcnn)
configure_file(cmake/hcnnConfig.cmake.in hcnnConfig.cmake @ONLY)
write_basic_package_version_file(hcnnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT hcnnTargets NAMESPACE hcnn:: DESTINATION ${package_folder})
install(FILES
  "${PROJECT_BINARY_DIR}/hcnnConfig.cmake" "${PROJECT_BINARY_DIR}/hcnnConfigVersion.cmake"
  cmake/Dependencies.cmake cmake/FindLibTorch.cmake cmake/FindNCCL.cmake
  DESTINATION ${package_folder})
install(DIRECTORY include/hcnn DESTINATION include)
install(DIRECTORY docs DESTINATION share/doc/hcnn)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/hcnn)
install(FILES "${PROJECT_BINARY_DIR}/activate" DESTINATION .)
