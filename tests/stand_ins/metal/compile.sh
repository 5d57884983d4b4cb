#!/bin/sh
# Usage: compile.sh SOURCE [OPTIONS]. Compiles Metal as C++ with $CXX, against the metal_stdlib beside this script.
#
# C++ has no attributes for a kernel's parameters, so each becomes a default argument, and the kernel is called with
# none. A threadgroup's array becomes static, which will do while threadgroups run one at a time.
set -eu
source=$1
shift
sed -E \
    -e 's/(\*\w+) \[\[buffer\(([0-9]+)\)\]\]/\1 = ::stand_in::Pointer{\2}/g' \
    -e 's/(&\w+) \[\[buffer\(([0-9]+)\)\]\]/\1 = ::stand_in::Reference{\2}/g' \
    -e 's/(uint3 \w+) \[\[(\w+)\]\]/\1 = ::stand_in::Position(::stand_in::current->\2)/g' \
    -e 's/^\[\[max_total_threads_per_threadgroup\([0-9]+\)\]\]$//' \
    -e 's/^ +threadgroup .*\];$/static &/' \
    -e 's/^kernel void (\w+).*/#define KERNEL \1\n&/' \
    -e '$a extern "C" void RunThread(MetalThread *self) { ::stand_in::current = self; KERNEL(); }' "$source" |
    "${CXX:-c++}" -x c++ -std=c++14 -I "$(dirname "$0")" -Werror=attributes -ffp-contract=off -fno-strict-aliasing \
        -fsanitize=undefined -fsanitize-undefined-trap-on-error - "$@"
