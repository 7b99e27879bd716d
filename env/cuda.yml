# Compiler and libraries of the CUDA build.
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler=1.11
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - ccache=4
  - libtorch=2.10.*=cuda130_mkl*
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - nccl=2
  - openmpi=5.0
  - hdf5=1.14.*=nompi*
  - highfive=3
  - cli11=2
  - libhwy=1
  - nlohmann_json=3
  - tomlplusplus=3
  - xxhash=0.8
  - libsvm=337
  - libcurl=8
  - openssl=3
  - zlib=1
  - gtest=1
  - gmock=1
