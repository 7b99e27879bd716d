# Compiler and libraries of the CPU build.
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler=1.11
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - ccache=4
  - libtorch=2.10.*=cpu_mkl*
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
