#!/bin/bash
# An array of N tasks from 0, of which task I runs trials I, I + N and so on:
#   sbatch --array 0-15 search.sbatch TRIALS --data H3.h5 --out runs/search
#SBATCH --job-name=hcnn-search
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

trials=$1
shift
mapfile -t mine < <(seq "$SLURM_ARRAY_TASK_ID" "${HCNN_ARRAY_SIZE:-$SLURM_ARRAY_TASK_COUNT}" $((trials - 1)))
[ ${#mine[@]} = 0 ] || exec hcnn-job search --trials "$trials" "$@" --trial "${mine[@]}"
