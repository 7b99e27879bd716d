#!/bin/bash
# gpu-check.sh BUILD: every check that needs a GPU, on a finished CUDA build. A failure does not stop
# the later checks, since time on a GPU may be short.
set -uo pipefail

build=$1
# shellcheck source=/dev/null
source "$build/activate"
failed=()
check() {
  echo "== $1, at $SECONDS s"
  "${@:2}" || failed+=("$1")
}

# Tests skip where they find no GPU, so first make sure that they will find one.
hcnn-dist --device cuda --fold 0 --out "$(mktemp -d)" || exit 1
gpus=$(python3 -c 'import torch; print(torch.cuda.device_count())')

check tests ctest --test-dir "$build" --verbose --parallel 4 --no-tests=error
check "NCCL on $gpus GPUs" mpirun -np "$gpus" "$build/tests/rank-tests" --gtest_filter='Nccl*'
for tool in memcheck racecheck synccheck; do
  # Without LibTorch's cache each tensor is an allocation of its own, whose edges memcheck can see.
  check "$tool" env PYTORCH_NO_CUDA_MEMORY_CACHING=1 compute-sanitizer --tool "$tool" \
    --error-exitcode 1 --kernel-name kns=hcnn_kernel \
    "$build/tests/network-tests" --gtest_filter='On/Forms.*/CUDA-*DirectConv*:*Winograd*'
done
check benchmark python3 "$(dirname "$0")/gpu.py"

echo "== done at $SECONDS s; failed: ${failed[*]:-nothing}"
[ ${#failed[@]} = 0 ]
