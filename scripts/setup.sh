#!/usr/bin/env bash
# Installs the missing Debian or Ubuntu packages of each named group, and says which first.
# With --list as the first argument, it only prints their names.
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build libeigen3-dev libxsimd-dev libfmt-dev libcli11-dev libcsv-dev
           libtomlplusplus-dev liburdfdom-dev libtinyxml2-dev libyaml-cpp-dev nlohmann-json3-dev
           npm"
  [test]="libgtest-dev libgmock-dev python3-dev python3-venv chromium"
  [lint]="clang clang-format clang-tidy libclang-rt-dev"
  [package]="dpkg-dev file pkg-config"
  [emulate]="qemu-user"
  [arm64]="g++-aarch64-linux-gnu googletest"
  [bench]="libbenchmark-dev liborocos-kdl-dev"
  [peers]="phcpack python3-torch libopenblas0-pthread"
)

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu, so nothing is installed. See docs/building.md." >&2
  exit 0
fi

list_only=false
if [[ ${1-} == --list ]]; then
  list_only=true
  shift
fi

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    # These often come from elsewhere than apt.
    if [[ $package =~ ^(npm|chromium)$ ]] && command -v "$package" >/dev/null; then continue; fi
    state=$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $state == installed* ]] || missing+=("$package")
  done
done
((${#missing[@]})) || exit 0
if $list_only; then
  echo "${missing[*]}"
  exit 0
fi

echo "Installing with apt-get: ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}"
