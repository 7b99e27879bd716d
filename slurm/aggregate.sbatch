#!/bin/bash
# Tests the best trial, writes the reports and lists the trials that are missing:
#   sbatch --dependency afterany:ARRAY aggregate.sbatch TRIALS --data H3.h5 --out runs/search
#SBATCH --job-name=hcnn-aggregate
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
exec hcnn-job search --aggregate --trials "$@"
