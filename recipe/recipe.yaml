# The conda package of the CPU build: make package
context:
  version: "0.1.0"

package:
  name: hcnn
  version: ${{ version }}

source:
  path: ..

build:
  script:
    - cmake -B "$SRC_DIR/conda-build" -G Ninja $CMAKE_ARGS -DCMAKE_PREFIX_PATH="$PREFIX" -DHCNN_TESTS=OFF
    - cmake --build "$SRC_DIR/conda-build" --parallel "$CPU_COUNT"
    - cmake --install "$SRC_DIR/conda-build" --prefix "$PREFIX"
    - rm "$PREFIX/activate"

requirements:
  build:
    - cxx-compiler 1.11.*
    - sysroot_linux-64 2.28.*
    - cmake 4.*
    - ninja
  host:
    - libtorch 2.10.* cpu_mkl*
    - openmpi 5.0.*
    - hdf5 1.14.* nompi*
    - highfive 3.*
    - cli11 2.*
    - libhwy 1.*
    - nlohmann_json 3.*
    - tomlplusplus 3.*
    - xxhash 0.8.*
    - libsvm 337.*
    - libcurl 8.*
    - openssl 3.*
    - zlib 1.*
    - llvm-openmp
  run:
    - libgcc >=14
    - libstdcxx >=14
    - libsvm 337.*

tests:
  - script:
      - hcnn --version
      - hcnn-submit --help
      - export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      - mpirun -np 2 --map-by :oversubscribe hcnn-dist --fold 0 --epochs 1 --out run
      - hcnn-preprocess encode run/simulated/dataset.h5 --k 3 -o again.h5
      - hcnn predict run again.h5 -o predictions.tsv
      - test "$(wc -l <predictions.tsv)" = 3001

about:
  summary: Trains and applies DNA sequence classifiers
  license: MIT
  license_file: LICENSE
