#!/usr/bin/env bash
# Unpacks LinuxCNC's hexapod module into the given folder, for the benchmarks. Nothing is installed.
set -euo pipefail
mkdir -p "$1"
cd "$1"
[[ ! -f genhexkins.so ]] || exit 0
echo "Downloading linuxcnc-uspace for its genhexkins module"
apt-get download -qq linuxcnc-uspace
dpkg-deb -x linuxcnc-uspace*.deb linuxcnc
mv linuxcnc/usr/lib/linuxcnc/modules/genhexkins.so .
rm -r linuxcnc linuxcnc-uspace*.deb
