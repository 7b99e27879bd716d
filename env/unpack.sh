#!/bin/bash
# Source this as `unpack.sh PACK FOLDER` to unpack what pack.sh made, once, and to point the shell at
# it and at the torch of the host's python3. FOLDER must be absolute.

if [ ! "$2/.complete" -nt "$1" ]; then
  rm -rf "$2"
  mkdir -p "$2"
  tar -C "$2" -xf "$1"
  # Text files name the folder that they were packed from. Open MPI's binaries follow *_PREFIX.
  grep -rlIFZ "$(cat "$2/prefix")" "$2" | xargs -0 sed -i "s|$(cat "$2/prefix")|$2|g"
  for wheel in "$2"/wheels/*.whl; do python3 -m zipfile -e "$wheel" "$2/python"; done
  printf '#!/bin/sh\nexec python3 -m pytest "$@"\n' >"$2/bin/pytest"
  chmod +x "$2/bin/pytest"
  touch "$2/.complete"
fi

LibTorch_ROOT=$(python3 -c 'import importlib.util as u; print(*u.find_spec("torch").submodule_search_locations)')
export LibTorch_ROOT HCNN_ENV=$2 OPAL_PREFIX=$2 PMIX_PREFIX=$2 PRTE_PREFIX=$2
export PATH=$2/bin:$PATH PYTHONPATH=$2/python OMPI_CC=${CC:-gcc}
