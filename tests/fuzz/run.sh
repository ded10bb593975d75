#!/usr/bin/env bash
# run.sh BIN_DIRECTORY NAME [LIBFUZZER_OPTION...]: runs fuzz-NAME from its seeds, as in
#   tests/fuzz/run.sh build-asan/bin from_helper -max_total_time=600
set -euo pipefail

bin=$1 name=$2
corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
"$bin/write-fuzz-seeds" "$corpus"
mkdir -p "$corpus/$name"
if [[ $name == recording ]]; then
    find "$(dirname "$0")/.." -name '*.latscope' -exec cp {} "$corpus/$name" \;
fi
"$bin/fuzz-$name" -verbosity=0 -print_funcs=0 -print_final_stats=1 -timeout=30 -artifact_prefix="$bin/../" "${@:3}" "$corpus/$name"
