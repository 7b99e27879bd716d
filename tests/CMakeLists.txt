find_package(GTest REQUIRED)

# Each binary runs once, not once a case: starting LibTorch and MPI takes longer than most cases.
function(hcnn_test_program name)
  hcnn_program(${name} ${ARGN} GTest::gmock)
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

hcnn_test_program(core-tests
  SOURCES base/parallel_test.cpp comm/placement_test.cpp dataset/file_test.cpp
          dataset/folds_test.cpp dataset/overlaps_test.cpp dataset/symmetry_test.cpp
          io/atomic_file_test.cpp kernels/grid_test.cpp metrics/scores_test.cpp
          sequence/encoding_test.cpp
  LINK hcnn::comm hcnn::dataset hcnn::kernels hcnn::metrics GTest::gtest_main)
add_test(NAME core COMMAND core-tests --gtest_brief=1)

hcnn_test_program(reader-tests
  SOURCES io/genome_test.cpp io/readers_test.cpp
  LINK hcnn::io GTest::gtest_main)
add_test(NAME readers COMMAND reader-tests --gtest_brief=1)

hcnn_test_program(network-tests
  SOURCES experiment/owner_test.cpp experiment/schedule_test.cpp experiment/space_test.cpp
          kernels/forms_test.cpp nn/baselines_test.cpp nn/hcnn_test.cpp nn/views_test.cpp
          train/gpu_test.cpp train/training_test.cpp
  LINK hcnn::experiment GTest::gtest_main)
add_test(NAME network COMMAND network-tests --gtest_brief=1)

if(HCNN_CUDA)
  hcnn_test_program(nccl-protocol-tests
    SOURCES comm/nccl_protocol_test.cpp ../src/comm/nccl.cpp
    LINK hcnn::comm GTest::gtest_main)
  target_include_directories(nccl-protocol-tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} "${NCCL_INCLUDE_DIR}")
  add_test(NAME nccl-protocol COMMAND nccl-protocol-tests --gtest_brief=1)
endif()

hcnn_test_program(rank-tests
  SOURCES comm/collectives_test.cpp comm/main.cpp train/ranks_test.cpp train/resume_test.cpp
  LINK hcnn::train hcnn::mpi)

# Settings for many ranks on one small machine.
set(one_machine
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,sm
  OMPI_MCA_mpi_yield_when_idle=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  PRTE_MCA_hwloc_default_binding_policy=none)
foreach(ranks 1 2 3 8)
  add_test(NAME ranks-${ranks}
    COMMAND "${MPIEXEC_EXECUTABLE}" -n ${ranks} $<TARGET_FILE:rank-tests> --gtest_brief=1)
  set_tests_properties(ranks-${ranks} PROPERTIES ENVIRONMENT "${one_machine}" TIMEOUT 600)
endforeach()

add_test(NAME commands COMMAND pytest -q -rs "${CMAKE_CURRENT_SOURCE_DIR}/commands")
set_tests_properties(commands PROPERTIES
  ENVIRONMENT "${one_machine};HCNN_MPIRUN=${MPIEXEC_EXECUTABLE};HCNN_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  TIMEOUT 1800)
