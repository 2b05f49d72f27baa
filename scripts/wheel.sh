#!/usr/bin/env bash
# Builds a wheel in dist/ that carries the shared libraries that it needs.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/.venv/bin:$PATH

rm -rf build/wheel/plain dist/strutwork-*.whl
pip wheel --no-deps --wheel-dir build/wheel/plain --config-settings build-dir=build/wheel/cmake .
auditwheel repair --wheel-dir dist build/wheel/plain/*.whl
