#!/bin/bash
# An array from 0, of which task I encodes the I-th input. Options after -- go to encode:
#   sbatch --array 0-1 preprocess.sbatch a.csv a.h5 b.csv b.h5 -- --k 3
#SBATCH --job-name=hcnn-preprocess
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

files=()
while [[ $# -gt 0 && $1 != -- ]]; do
  files+=("$1")
  shift
done
exec hcnn-preprocess encode --threads "${SLURM_CPUS_PER_TASK:-1}" "${@:2}" \
  --out "${files[2 * SLURM_ARRAY_TASK_ID + 1]}" -- "${files[2 * SLURM_ARRAY_TASK_ID]}"
