#!/bin/bash
# create.sh NAME: make the environment of env/NAME.yml, unless it exists, and print its folder.
# Environments live under $HCNN_CACHE, named by their file's hash, so that checkouts share them.
set -euo pipefail

file=$(dirname "$0")/$1.yml
cache=${HCNN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/hcnn}
prefix=$cache/env/$1-$(sha256sum <"$file" | cut -c1-10)

download_micromamba() {
  local platform=linux-64 url
  [ "$(uname -m)" = x86_64 ] || platform=linux-$(uname -m)
  url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
  mkdir -p "$cache/bin"
  echo "Getting micromamba from $url"
  if command -v curl >/dev/null; then
    curl --fail --location --retry 3 --output "$cache/bin/micromamba.part" "$url"
  else
    wget --output-document "$cache/bin/micromamba.part" "$url"
  fi
  chmod +x "$cache/bin/micromamba.part"
  mv "$cache/bin/micromamba.part" "$cache/bin/micromamba"
}

create() {
  local tool
  PATH=$PATH:$cache/bin
  tool=$(command -v micromamba || command -v mamba || command -v conda || true)
  if [ -z "$tool" ]; then
    download_micromamba
    tool=micromamba
  fi
  echo "Installing $file into $prefix"
  rm -rf "$prefix"
  mkdir -p "$cache/env"
  export CONDA_OVERRIDE_CUDA=13.0 # so that the CUDA build installs where there is no driver
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$cache/mamba} CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$tool" env create --quiet --prefix "$prefix" --file "$file"
  touch "$prefix/.complete"
}

[ -e "$prefix/.complete" ] || create >&2
echo "$prefix"
