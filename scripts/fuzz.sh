#!/usr/bin/env bash
# Fuzzes each reader under the sanitizers, for the given seconds each. Findings land in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

cmake --preset sanitize -B build/fuzz --log-level=WARNING \
  -DSTRUTWORK_SANITIZE=address,undefined,fuzzer-no-link
cmake --build build/fuzz --target fuzzers

cd build/fuzz
for fuzzer in tests/fuzz/*_fuzz; do
  corpus=corpus/$(basename "$fuzzer")
  mkdir -p "$corpus"
  length=4096
  [[ $fuzzer != */table_fuzz ]] || length=256 # A header and a few rows.
  "$fuzzer" -max_total_time="${1:-30}" -max_len=$length -timeout=10 -rss_limit_mb=2048 \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 "$corpus" "$root/examples" "$root/tests/cases"
done
