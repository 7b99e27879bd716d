# What `make gpu-check` needs beside the CUDA build, on a host with a network.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pytest
  - h5py=3
  - safetensors
  - scikit-learn=1
  - pytorch=2.10.*=cuda130_mkl*
  - cuda-version=13.0
