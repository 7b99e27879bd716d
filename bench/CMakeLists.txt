hcnn_program(kernel-bench SOURCES kernels.cpp LINK hcnn::kernels)
target_include_directories(kernel-bench PRIVATE . "${PROJECT_SOURCE_DIR}/src")
