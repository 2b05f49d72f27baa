#!/usr/bin/env bash
# Runs the built C++ tests and the program on an emulated processor that has only SSE3.
set -euo pipefail
cd "$(dirname "$0")/.."
emulate=(qemu-x86_64 -cpu qemu64)

printf '%s\0' build/tests/*_tests |
  xargs -0 -t -P "$(nproc)" -I '{}' "${emulate[@]}" '{}' --gtest_brief=1
"${emulate[@]}" build/strutwork fk examples/robots/tran-vu.toml examples/tables/tran-vu-log.csv >/dev/null
echo "Everything passed with no AVX."
