#!/bin/bash
# Trains on every task of the allocation. Arguments go to hcnn-dist, whose folder must be on PATH:
#   sbatch --nodes 2 --ntasks-per-node 4 --gpus-per-node 4 train.sbatch --data H3.h5 --out runs/H3
#SBATCH --job-name=hcnn-train
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
exec hcnn-job "$@"
