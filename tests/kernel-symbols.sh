#!/usr/bin/env bash
# Fails if the given kernel objects define a symbol that does not name its instruction set. The
# linker could give that code to a processor that cannot run it.
set -euo pipefail
symbols=$(nm --demangle --defined-only --extern-only --format=just-symbols "$@")
! grep -vE 'avx2|avx512|\(strutwork::Isa\)[12]|^DW\.ref\.|^__clang_call_terminate$|:$|^$' <<<"$symbols"
