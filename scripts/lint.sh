#!/usr/bin/env bash
# Checks the format of all C and C++ code, and runs clang-tidy on it. Lints and type-checks the page.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror

# The page's packages stay in the build tree, so its source is checked there.
rm -rf build/lint/page
mkdir -p build/lint
cp -r src/report/page build/lint/page
(cd build/lint/page && npm ci --ignore-scripts --prefer-offline --silent && npm run --silent lint)

# Unity files let clang-tidy parse Eigen once a directory.
cmake --preset sanitize -B build/lint -DSTRUTWORK_SANITIZE= \
  -DSTRUTWORK_BENCH=ON -DSTRUTWORK_PYTHON=ON >/dev/null
run-clang-tidy -quiet -p build/lint "$@"
