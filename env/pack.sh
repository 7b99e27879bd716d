#!/bin/bash
# pack.sh OUT.tar.xz [PYTHON_VERSION]: pack what a GPU host with pip's torch and no network lacks:
# the C and C++ libraries other than LibTorch, and wheels for the tests' Python (3.12 by default).
set -euo pipefail

here=$(dirname "$0")
prefix=$("$here/create.sh" cpu)
python=$("$here/create.sh" python)/bin/python
pack=$(mktemp -d)
trap 'rm -rf "$pack"' EXIT

files_of() {
  local package
  for package; do
    "$python" -c 'import json, sys; print(*json.load(sys.stdin)["files"], sep="\n")' \
      < <(cat "$prefix/conda-meta/$package"-[0-9]*.json)
  done
}

unneeded='^$|^(share/(man|doc|openmpi/examples|hdf5_ex|HDF5Ex)|etc/conda|bin/(h5|gif))|\.(a|mod|html)$|fortran|f90|usempi|mpifh'
files_of cli11 gmock gtest hdf5 highfive libcurl libhwy libpmix libsvm libzlib nlohmann_json openmpi \
  openssl tomlplusplus xxhash zlib |
  grep -Ev "$unneeded" | (cd "$prefix" && xargs -d '\n' cp -P --parents -t "$pack")

# Then each library of the environment that those load, the C++ run time among them.
(cd "$pack" && find bin lib -type f -printf "$prefix/%p\0") | { xargs -0 ldd 2>/dev/null || true; } |
  grep -oP "=> \K\Q$prefix\E\S+" | sort -u | while read -r library; do
  [ -e "$pack/lib/${library##*/}" ] || cp -L "$library" "$pack/lib"
done
"$prefix/bin/strip" --strip-debug "$pack"/lib/{libstdc++.so.6,libgcc_s.so.1}
ln -s libstdc++.so.6 "$pack/lib/libstdc++.so"
echo "$prefix" >"$pack/prefix"

# numpy and scipy are left to the host: they would double the size.
"$python" -m pip download --quiet --dest "$pack/wheels" --no-deps --only-binary :all: \
  --python-version "${2:-3.12}" --platform manylinux_2_28_x86_64 --platform manylinux2014_x86_64 \
  pytest iniconfig packaging pluggy pygments h5py safetensors 'scikit-learn<1.8' 'joblib<1.6' threadpoolctl

mkdir -p "$(dirname "$1")"
tar -C "$pack" -cf - . | xz -3 >"$1"
du -h "$1"
