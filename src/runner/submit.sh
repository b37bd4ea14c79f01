#!/bin/sh
# Submits a job array of rockbluff shards, and then their merge. Run it with sh, not with sbatch.
# A task that is requeued or submitted again carries on from its checkpoint.
set -eu

# If this runs inside a job, the tasks would inherit that job's limits and take them for their own.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU SLURM_CPUS_PER_TASK

submit_shards() {
    __SBATCH_SHARDS__ --array=1-__JOBS____LIMIT__ <<'JOB'
#!/bin/sh
task=$SLURM_ARRAY_TASK_ID
exec __TASK__ --shard "$task/__JOBS__" --out __SHARD_FOLDER__
JOB
}

# It runs even if a task failed, so that its log names the shards that are missing.
submit_merge() {
    __SBATCH_MERGE__ "$@" <<'JOB'
#!/bin/sh
for task in $(seq __JOBS__); do
    set -- "$@" __SHARD_FOLDER__
done
exec __MERGE__ "$@"
JOB
}

# Picks `id` or `id;cluster` out of what sbatch said, which a site's banner may come before.
job_in() {
    printf '%s\n' "$1" | tr -d '\r' | sed -e 's/^Submitted batch job //' -e 's/ on cluster /;/' |
        grep -E '^[0-9]+(;[^; ]+)?$' | tail -n 1
}

# Writes standard input to the file $1, whole or not at all. Other contents under that name are kept beside it.
put() {
    cat >"$1.$$.partial"
    if [ -e "$1" ] && ! cmp -s "$1" "$1.$$.partial"; then
        kept=$(mktemp "$1.kept-XXXXXX")
        mv -f "$1" "$kept"
        printf '%s\n' "$1 had other contents, which are now in $kept" >&2
    fi
    mv -f "$1.$$.partial" "$1"
}

# The jobs play this copy of the experiment, whatever becomes of the scenario while they wait.
mkdir -p __SUBMITTED__
__COPIES__put __SUBMITTED__/manifest.json <<'MANIFEST'
__MANIFEST__
MANIFEST

said=$(submit_shards)
shards=$(job_in "$said")
if [ -z "$shards" ]; then
    printf '%s\n' "sbatch gave no job id, so no merge was submitted; see squeue for the array. It said:" "$said" >&2
    exit 1
fi
echo "Submitted job array ${shards%%;*}"

set -- --dependency="afterany:${shards%%;*}"
case $shards in *\;*) set -- "$@" --clusters="${shards#*;}" ;; esac
if ! said=$(submit_merge "$@"); then
    echo "Job array ${shards%%;*} is queued, but its merge is not. Once it has ended, run rockbluff merge on its shards." >&2
    exit 1
fi
merge=$(job_in "$said")
echo "Submitted merge job ${merge%%;*}"
