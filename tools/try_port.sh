#!/usr/bin/env bash
# Usage: tools/try_port.sh ubuntu-22.04|arm64 [NUMBER_OF_RANDOM_KERNELS]
#
# Builds isarek for another system, and runs the unit tests, the test programs and the random kernels with that build.
# It works on Debian 12 for x86-64, installs what it lacks, and keeps its files in build-PORT/.
#
#   ubuntu-22.04  that release's GCC 11, LLVM 15, Meson 0.61 and Ninja 1.10, without Vulkan or the Python module
#   arm64         a cross build against Debian's arm64 packages, run under qemu-user; those go in ~/.cache/isarek/
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
port=${1-}
kernels=${2-400}
[[ $port =~ ^(ubuntu-22.04|arm64)$ ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
work=$root/build-$port
# Meson refuses libraries that lie within the source tree.
sysroot=${XDG_CACHE_HOME:-$HOME/.cache}/isarek/arm64-sysroot
cd "$root"
mkdir -p "$work"

need_packages() {
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || return 0
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# build [MESON_OPTIONS], and run the unit tests
build() {
    [[ -f $work/build/build.ninja ]] ||
        meson setup "$work/build" -Dwerror=true -Ddebug=false -Dvulkan=disabled -Dpython=disabled "$@"
    ninja -C "$work/build" -j "$(nproc)" all unit-tests
    meson test -C "$work/build" --timeout-multiplier 10
}

# run_programs BINARY
run_programs() {
    ISAREK=$1 "$work/venv/bin/pytest" -q -n auto tests/test_programs.py -k 'not -opencl and not -vulkan and not -cuda'
}

# compare_kernels BINARY DEVICES
compare_kernels() {
    tests/fuzz/compare.py "$@" --count "$kernels" --jobs "$(nproc)" --save "$work/fuzz-failures"
}

try_ubuntu() {
    need_packages gcc-11 llvm-15-dev
    "$work/venv/bin/pip" install -q meson==0.61.2 'ninja==1.10.*'
    printf '%s\n' '[binaries]' "llvm-config = 'llvm-config-15'" >"$work/machine.ini"
    # A build prefers a newer LLVM, so it is shown none.
    printf "llvm-config-%s = 'llvm-config-15'\n" {19..29} >>"$work/machine.ini"
    CC=gcc-11 PATH=$work/venv/bin:$PATH build --native-file "$work/machine.ini"
    "$work/build/isarek" devices --json | grep 'LLVM 15'
    run_programs "$work/build/isarek"
    compare_kernels "$work/build/isarek" native 'ISAREK_DRAFTS=1 native' 'ISAREK_CPU='{x86-64,haswell}' native'
}

# The packages are only unpacked, so the system's own are left alone.
make_sysroot() {
    local link packages=(libc6-dev llvm-19-dev libzmq3-dev libjansson-dev uuid-dev libsodium-dev libunistring-dev
        libpng-dev libjpeg-dev libgif-dev libzip-dev libedit-dev libcsv-dev libhwy-dev libcmocka-dev)
    rm -rf "$sysroot.partial"
    mkdir -p "$sysroot.partial"
    mmdebstrap --variant extract --architectures arm64 --include "${packages[*]}" bookworm - |
        tar -x -C "$sysroot.partial" --exclude ./dev
    find "$sysroot.partial" -lname '/*' | while read -r link; do
        ln -sfnr "$sysroot.partial$(readlink "$link")" "$link"
    done
    mv "$sysroot.partial" "$sysroot"
}

# describe_core NAME PART FEATURES. LLVM learns of the processor from /proc/cpuinfo, where qemu would show the host's.
# qemu looks for every file under a prefix first, so each core gets a prefix, with its own cpuinfo.
describe_core() {
    local prefix=$work/cores/$1
    mkdir -p "$prefix/proc" "$prefix/usr"
    ln -sfn "$sysroot/lib" "$prefix/lib"
    ln -sfn "$sysroot/usr/lib" "$prefix/usr/lib"
    printf 'processor\t: 0\nFeatures\t: %s\nCPU implementer\t: 0x41\nCPU part\t: %s\n' "$3" "$2" >"$prefix/proc/cpuinfo"
}

write_cross_file() {
    cat >"$work/machine.ini" <<END
[constants]
sysroot = '$sysroot'
qemu = ['qemu-aarch64', '-cpu', 'neoverse-n1', '-L', '$work/cores/neoverse-n1']
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=' + sysroot]
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
llvm-config = qemu + [sysroot / 'usr/lib/llvm-19/bin/llvm-config']
exe_wrapper = qemu
[properties]
sys_root = sysroot
pkg_config_libdir = sysroot / 'usr/lib/aarch64-linux-gnu/pkgconfig'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
}

# It runs the Arm build on the core that $CORE names. With none it runs this machine's build, whose Interpreter thus
# gives the bits that the random kernels are held to.
write_launcher() {
    cat >"$work/isarek" <<END
#!/bin/sh
case \$CORE in
'') exec '$root/build/isarek' "\$@" ;;
neoverse-v1) model=max,sve256=on,pauth=off ;;
*) model=\$CORE ;;
esac
exec qemu-aarch64 -cpu "\$model" -L '$work/cores/'"\$CORE" '$work/build/isarek' "\$@"
END
    chmod +x "$work/isarek"
}

try_arm64() {
    need_packages gcc-aarch64-linux-gnu qemu-user mmdebstrap
    [[ -d $sysroot ]] || make_sysroot
    describe_core cortex-a72 0xd08 'fp asimd crc32'
    describe_core neoverse-n1 0xd0c 'fp asimd crc32 atomics fphp asimdhp'
    describe_core neoverse-v1 0xd40 'fp asimd crc32 atomics fphp asimdhp sve'
    write_cross_file
    write_launcher
    NATIVE_TEST_KERNELS=10 build --cross-file "$work/machine.ini" -Dopencl=disabled
    CORE=neoverse-n1 "$work/isarek" devices --json | grep 'neoverse-n1, 128-bit vectors'
    echo 'let%kernel root (v : float32 vector) = v.(global_idx_x) <- sqrt v.(global_idx_x)
          let () = print_string (Kernel.source "asm" root);;' | CORE=neoverse-n1 "$work/isarek" | grep -c 'fsqrt.*\.4s'
    CORE=neoverse-n1 run_programs "$work/isarek"
    compare_kernels "$work/isarek" 'CORE=cortex-a72 '{interpreter,'ISAREK_DRAFTS=1 native'} \
        'CORE='{cortex-a72,neoverse-v1}' native'
}

./dev build
need_packages libcmocka-dev python3-venv
[[ -x $work/venv/bin/pip ]] || python3 -m venv "$work/venv"
"$work/venv/bin/pip" install -q pytest pytest-xdist
case $port in
ubuntu-22.04) try_ubuntu ;;
arm64) try_arm64 ;;
esac
echo "$port: isarek builds, and passes the unit tests, the programs and $kernels random kernels"
