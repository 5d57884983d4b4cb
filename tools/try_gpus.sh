#!/usr/bin/env bash
# Usage: tools/try_gpus.sh [metal|radv|amdgcn|intel|swiftshader|rusticl]...
#
# Tries the test programs' kernels, and COUNT random ones, on what can be had of Apple's, AMD's and Intel's GPUs without
# one; by default on all of these. docs/devices.md says what each shows. It runs on Debian 12 after ./dev test, and
# installs what it lacks. OpenCL drivers are only unpacked, under build/, so the machine's devices stay as they were.
#
#   COUNT=40  RADV_FAMILIES="polaris10 navi21"  AMD_CPUS="gfx90a gfx1030"  INTEL_DEVICES="skl"
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
unpacked=$root/build/unpacked
libraries=usr/lib/x86_64-linux-gnu
stand_ins=$root/build/tests/stand_ins/isarek
ways=(metal radv amdgcn intel swiftshader rusticl)
failures=()

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

unpack() {
    [[ -d $unpacked/$1 ]] && return
    mkdir -p "$unpacked"
    (cd "$unpacked" && apt-get download -qq "$1" && dpkg -x "$1"_*.deb "$1")
}

# try TITLE BINARY DEVICE: the test programs. try_random is the same for random kernels, and takes compare.py's options.
try() {
    echo "== $1: the test programs"
    "$root/.venv/bin/python" "$root/tests/stand_ins/run_programs.py" "$2" "$3" || failures+=("$1")
}

try_random() {
    echo "== $1: random kernels"
    local log=$root/build/stand-in.log
    : >"$log"
    STAND_IN_LOG=$log "$root/tests/fuzz/compare.py" "${@:2}" --count "${COUNT:-40}" --jobs "$(nproc)" \
        --save "$root/build/fuzz-failures" || failures+=("$1, random")
    cut -d' ' -f1 "$log" | sort | uniq -c
}

try_floats() {
    echo "== $1: float32 arithmetic"
    "$root/.venv/bin/pytest" -q "$root/tests/test_arithmetic.py" -k "operations_give and Float32 and $2" ||
        failures+=("$1, arithmetic")
}

try_stand_in() {
    try "$1" "$stand_ins" "$2"
    try_random "$1" "$stand_ins" "${@:2}"
}

metal() {
    install clang
    CXX=clang++ try_stand_in Metal metal --no-float64
}

radv() {
    install mesa-vulkan-drivers
    for family in ${RADV_FAMILIES:-polaris10 navi21}; do
        RADV_FORCE_FAMILY=$family VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/radeon_icd.x86_64.json \
            MESA_SHADER_CACHE_DISABLE=true try_stand_in "RADV, $family" radv
    done
}

# The device libraries are bitcode of LLVM 15's.
amdgcn() {
    install clang-15 rocm-device-libs
    for cpu in ${AMD_CPUS:-gfx90a gfx1030}; do
        OFFLINE_COMPILER="clang-15 -x cl -cl-std=\$STANDARD -cl-fp32-correctly-rounded-divide-sqrt -w -O3 -c \$SOURCE \
            -target amdgcn-amd-amdhsa -mcpu=$cpu --rocm-device-lib-path=/$libraries/amdgcn/bitcode -o /dev/null" \
            try_stand_in "clang, $cpu" offline
    done
}

intel() {
    install libigc1 libigdfcl1 libigdgmm12
    unpack intel-opencl-icd
    local driver=$unpacked/intel-opencl-icd
    for device in ${INTEL_DEVICES:-skl}; do
        OFFLINE_COMPILER="LD_LIBRARY_PATH='$driver/$libraries' '$driver/usr/bin/ocloc' compile -q -file \$SOURCE \
            -device $device -options \"-w -cl-std=\$STANDARD -cl-fp32-correctly-rounded-divide-sqrt\" \
            -out_dir '$unpacked/binaries' -output last" try_stand_in "ocloc, $device" offline
    done
}

# It has no int64, which every random kernel uses.
swiftshader() {
    install chromium
    local -x VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json
    try SwiftShader "$root/build/isarek" vulkan
    try_floats SwiftShader vulkan
}

# Mesa 22.3 offers its CPU device under LP_CL, and later ones under RUSTICL_ENABLE. It has no float64.
rusticl() {
    install libclc-15 libllvmspirvlib15 libclang-cpp15 libclang-common-15-dev
    unpack mesa-opencl-icd
    local -x OCL_ICD_VENDORS=$unpacked/vendors LP_CL=1 RUSTICL_ENABLE=llvmpipe
    mkdir -p "$OCL_ICD_VENDORS"
    echo "$unpacked/mesa-opencl-icd/$libraries/libRusticlOpenCL.so.1" >"$OCL_ICD_VENDORS/rusticl.icd"
    try rusticl "$root/build/isarek" opencl
    try_floats rusticl opencl
    try_random rusticl "$root/build/isarek" opencl --no-float64
}

(($#)) || set -- "${ways[@]}"
for way; do
    [[ " ${ways[*]} " == *" $way "* ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
done
ninja -C "$root/build" isarek tests/stand_ins/isarek >/dev/null
for way; do "$way"; done
((${#failures[@]} == 0)) || { printf 'failed: %s\n' "${failures[@]}" && exit 1; }
