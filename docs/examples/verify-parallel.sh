#!/bin/sh
# Verifies one backup in shards with GNU parallel, and merges the results. Exits as `brlint check` does.
#
#     verify-parallel.sh BACKUP SHARDS RESULTS_FOLDER [OPTION OF VERIFY]...
#
# To use several hosts that each have brlint and can read the backup, name them to GNU parallel:
#
#     PARALLEL='--sshlogin host1,host2 --jobs 1' verify-parallel.sh s3://bucket/backup 16 results
set -eu
backup=$1 shards=$2 results=$3
shift 3

# A fresh folder, so that an earlier run's result cannot stand in for a shard that failed.
mkdir "$results"

# A shard that finds damage exits 1, and one that fails leaves no result. The merge reports both.
seq 0 $((shards - 1)) |
    parallel --quote --results "$results/shard-{}.out" \
        brlint verify "$backup" --shard "{}/$shards" --format json "$@" >/dev/null || true

find "$results" -name 'shard-*.out' -size +0 -exec sh -c 'mv "$1" "${1%.out}.json"' sh {} \;
brlint check "$results"/shard-*.json
