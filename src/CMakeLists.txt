# One target a module. Each depends only on those above it.

hcnn_module(base
  SOURCES base/error.cpp base/hash.cpp base/parallel.cpp base/process.cpp base/stop.cpp
  PRIVATE OpenMP::OpenMP_CXX xxhash::headers)

hcnn_module(sequence
  SOURCES sequence/alphabet.cpp sequence/curve.cpp sequence/encoding.cpp
  PUBLIC hcnn::base)

hcnn_module(io
  SOURCES io/atomic_file.cpp io/bed.cpp io/cells.cpp io/chromosome_names.cpp io/column_names.cpp
          io/fasta_stream.cpp io/fastq_reader.cpp io/genome.cpp io/headed_reader.cpp
          io/header_labels.cpp io/input_file.cpp io/line_reader.cpp io/record_reader.cpp
          io/safetensors.cpp io/table_reader.cpp io/table_shape.cpp io/text.cpp io/text_reader.cpp
          io/vcf.cpp
  PUBLIC hcnn::sequence
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

hcnn_module(dataset
  SOURCES dataset/class_table.cpp dataset/collect.cpp dataset/dataset.cpp dataset/file.cpp
          dataset/folds.cpp dataset/hdf5.cpp dataset/inputs.cpp dataset/leakage.cpp
          dataset/negatives.cpp dataset/overlaps.cpp dataset/paper.cpp dataset/simulated.cpp
          dataset/stretches.cpp dataset/symmetry.cpp dataset/units.cpp
  PUBLIC hcnn::io
  PRIVATE HighFive::HighFive nlohmann_json::nlohmann_json ZLIB::ZLIB)

hcnn_module(metrics SOURCES metrics/interval.cpp metrics/ranking.cpp metrics/scores.cpp)

hcnn_module(report
  SOURCES report/chart.cpp report/dataset_section.cpp report/describe.cpp report/json.cpp
          report/logo.cpp report/markup.cpp report/model_section.cpp report/page.cpp report/paper_tables.cpp
          report/picture.cpp report/progress.cpp report/results.cpp report/search.cpp
          report/summary.cpp
          report/tables.cpp report/test_details.cpp
  PUBLIC hcnn::dataset hcnn::metrics nlohmann_json::nlohmann_json)

hcnn_module(fetch
  SOURCES fetch/download.cpp
  PUBLIC hcnn::report
  PRIVATE CURL::libcurl OpenSSL::Crypto)

hcnn_module(cli
  SOURCES cli/program.cpp
  PUBLIC hcnn::dataset CLI11::CLI11)
target_compile_definitions(hcnn_cli PRIVATE HCNN_VERSION="${PROJECT_VERSION}")

hcnn_module(kernels
  SOURCES kernels/conv.cpp kernels/device.cpp kernels/dropout.cpp kernels/lstm.cpp
          kernels/memory.cpp kernels/narrow_conv.cpp kernels/norm.cpp kernels/pool.cpp
          kernels/product.cpp kernels/sparse_conv.cpp kernels/sparse_max.cpp kernels/winograd.cpp
          kernels/winograd_tiles.cpp kernels/winograd_triples.cpp
  PUBLIC hcnn::sequence hwy::hwy)
# Vectors of a size unknown at compile time cannot be held in arrays. The other sets named here add
# nothing for float32 to AVX3, SSE2 and NEON.
target_compile_definitions(hcnn_kernels PUBLIC HCNN_HAS_CUDA=$<IF:$<BOOL:${HCNN_CUDA}>,true,false>
  "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV|HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_AVX3_DL|HWY_SSE4|HWY_SSSE3|HWY_NEON_BF16)")

hcnn_module(comm
  SOURCES comm/communicator.cpp comm/cores.cpp comm/node.cpp comm/placement.cpp
  PUBLIC hcnn::base)

hcnn_module(mpi
  SOURCES comm/mpi.cpp comm/watchdog.cpp
  PUBLIC hcnn::comm
  PRIVATE MPI::MPI_C)
target_compile_definitions(hcnn_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

hcnn_module(nn
  SOURCES nn/activation.cpp nn/batch_norm.cpp nn/bilstm.cpp nn/conv.cpp nn/dilated.cpp
          nn/dropout.cpp nn/forms.cpp nn/gradient.cpp nn/hcnn.cpp nn/images.cpp nn/layers.cpp
          nn/lstm.cpp nn/model_file.cpp nn/network.cpp nn/parameters.cpp nn/pool.cpp nn/predict.cpp
          nn/runtime.cpp nn/seq_cnn.cpp nn/small_ops.cpp nn/sparse_conv.cpp nn/spec_metadata.cpp
          nn/svm.cpp nn/views.cpp
  PUBLIC hcnn::comm hcnn::io hcnn::kernels hcnn::metrics LibTorch::cpu
  PRIVATE nlohmann_json::nlohmann_json)

# GCC takes the reference that declaring a parameter returns for one into the arguments.
set_source_files_properties(nn/bilstm.cpp nn/dilated.cpp nn/hcnn.cpp nn/layers.cpp nn/seq_cnn.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)

hcnn_module(train
  SOURCES train/balance.cpp train/checkpoint.cpp train/data.cpp train/group.cpp train/history.cpp
          train/loop.cpp train/plan.cpp train/settings.cpp train/stepper.cpp train/stopping.cpp
          train/svm.cpp train/svm_solver.cpp train/validation.cpp
  PUBLIC hcnn::nn hcnn::report
  PRIVATE libsvm::svm)

hcnn_module(experiment
  SOURCES experiment/cross_validation.cpp experiment/fold_job.cpp experiment/jobs.cpp
          experiment/owner.cpp experiment/recipe.cpp experiment/run.cpp experiment/run_folder.cpp
          experiment/schedule.cpp experiment/search.cpp experiment/slurm.cpp experiment/source.cpp
          experiment/space.cpp experiment/study.cpp experiment/workplace.cpp
  PUBLIC hcnn::train
  PRIVATE toml::headers)

hcnn_module(infer
  SOURCES infer/apply.cpp infer/attribution.cpp infer/explain.cpp infer/predictor.cpp infer/scan.cpp
          infer/variants.cpp
  PUBLIC hcnn::nn hcnn::report)

if(HCNN_CUDA)
  hcnn_module(nccl
    SOURCES comm/nccl.cpp
    PUBLIC hcnn::comm
    PRIVATE CUDA::cudart NCCL::NCCL)
  target_sources(hcnn_kernels PRIVATE kernels/cuda.cu)
  target_compile_options(hcnn_kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
  target_sources(hcnn_nn PRIVATE nn/gpu_cuda.cpp)
  target_link_libraries(hcnn_nn PRIVATE CUDA::cudart LibTorch::cuda)
  target_link_libraries(hcnn_train PRIVATE hcnn::nccl)
else()
  target_sources(hcnn_nn PRIVATE nn/gpu_absent.cpp)
endif()
