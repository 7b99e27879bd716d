#!/bin/bash
# Trains on every task of the allocation. Arguments go to hcnn-dist, which must be on PATH:
#   sbatch --ntasks 10 --cpus-per-task 4 slurm/train.sbatch --data H3.h5 --out runs/H3
#SBATCH --job-name=hcnn-train
set -euo pipefail

mpirun -np "$SLURM_NTASKS" --bind-to none hcnn-dist --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
