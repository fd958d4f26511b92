#!/bin/bash
# `judge grade --slurm N` submits this twice: as a job array with a task for each shard, and as a
# job that merges them. The judge never overwrites it, so adapt it to your cluster. An option takes
# effect once its line opens with a single #.
#
##SBATCH --partition=short
##SBATCH --time=1:00:00
##SBATCH --cpus-per-task=8
##SBATCH --mem-per-cpu=2G
## One kind of CPU, so that time limits mean the same for every student:
##SBATCH --constraint=icelake

# Load your compilers here, as in `module load gcc openjdk`.

step=$1 shards=$2 count=$3
shift 3
# What remains of the arguments is the judge's command.

if [ "$step" = merge ]; then
    exec "$@"
fi

# Builds and scratch files stay on the node's own disk.
scratch=$(mktemp -d "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/judge.XXXXXX") || exit 3
trap 'rm -rf "$scratch"' EXIT

"$@" --shard "$SLURM_ARRAY_TASK_ID/$count" --out "$shards/$SLURM_ARRAY_TASK_ID" \
    --jobs "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" --cache-dir "$scratch/cache"
