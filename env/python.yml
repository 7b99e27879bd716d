# The independent readers and scorers that the command tests use, and the benchmarks' peer.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pytest
  - h5py=3
  - safetensors
  - scikit-learn=1
  - pytorch-cpu=2.10
