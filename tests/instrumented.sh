#!/usr/bin/env bash
# Usage: tests/instrumented.sh cell|message|npy|npz [LIBFUZZER_OPTIONS]   fuzzes for ten minutes under ASan and UBSan
#        tests/instrumented.sh threads [PYTEST_ARGS]                      runs the tests of threads under ThreadSanitizer
#
# Clang compiles only the sources under test, into build-instrumented/. The rest is linked as it stands in build/.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
target=${1-help}
shift || true
python=${PYTHON:-.venv/bin/python}
out=$PWD/build-instrumented/$target

flags=('-fsanitize=fuzzer,address,undefined' -fno-sanitize-recover=all)
link=()
case $target in
cell) sources=(tests/fuzz/cell.c core/{base,syntax,syntax/habits,types,types/modules}/*.c core/session/assist.c) ;;
npy) sources=(tests/fuzz/npy.c core/formats/{npy_*,file,elements}.c) ;;
npz) sources=(tests/fuzz/npz.c core/formats/{npz,zip_source,npy_*,file,elements}.c) ;;
message)
    sources=(tests/fuzz/message.c jupyter/{comms,execute,history,message,mime,output,publisher,requests,text}.c
        jupyter/{panels,recording,saved_panels,widget_controls,widget_model}.c)
    link=('-Wl,--wrap=session_evaluate')
    ;;
threads)
    sources=(backends/native/{run/pool,run/scheduler,run/reductions,compiler,program,native}.c core/session/{session,evaluate}.c
        core/vm/{interpret,stack,vm}.c core/runtime/runtime.c
        jupyter/{comms,execute,history,message,output,panels,publisher,requests,server}.c)
    flags=(-fsanitize=thread)
    ;;
*)
    sed -n '2,/^set /s/^# \?//p' "$0"
    exit 2
    ;;
esac

compile() {
    local source options
    mkdir -p "$out/objects"
    # The definitions and the system headers are those of the ordinary build.
    mapfile -t options < <(ninja -C build -t commands libengine.a | tr ' ' '\n' | grep -E '^-(D|isystem)' | sort -u)
    for source in "${sources[@]}"; do
        ${CLANG:-clang} -std=c17 -O1 -gline-tables-only -I. "${options[@]}" -DISAREK_VERSION='"0"' "${flags[@]}" \
            -c "$source" -o "$out/objects/${source//\//_}.o"
    done
}

# An archive yields only what the instrumented objects have left undefined.
link_program() {
    local libraries
    rm -f "$out/front.a"
    ar rc "$out/front.a" build/isarek.p/*.o
    read -ra libraries < <(ninja -C build -t commands isarek | tail -1 | grep -o -- '-Wl,--start-group.*')
    (cd build && ${CLANG:-clang} "${flags[@]}" "${link[@]}" -o "$out/program" "$out"/objects/*.o "$out/front.a" \
        -Wl,--as-needed "${libraries[@]}")
}

compile
link_program
if [[ $target == threads ]]; then
    # The sanitizer holds a signal back until the thread reaches code that it instruments, which a kernel never does.
    (($#)) || set -- tests/jupyter/test_{messages,transport}.py tests/test_programs.py \
        -k '(jupyter or native and not host and not toplevel) and not kernel-signal'
    # ZeroMQ is not instrumented, so the sanitizer cannot see how it orders its own threads, which also decrypt.
    export TSAN_OPTIONS=halt_on_error=1:log_path=$out/race
    printf '%s\n' called_from_lib:libzmq.so race:crypto_secretbox_open_detached >"$out/suppressions"
    TSAN_OPTIONS+=:suppressions=$out/suppressions
    SPOC_DISABLE_GPU=1 ISAREK=$out/program exec "$python" -m pytest -q "$@"
fi
mkdir -p "$out/corpus"
"$python" tests/fuzz/seeds.py "$target" "$out/corpus"
# Leaks are looked for only at the end, since the sanitizer cannot see into the collector's pages while a session lives.
exec "$out/program" -max_total_time=600 -max_len=2048 -timeout=60 -detect_leaks=0 -print_final_stats=1 \
    -artifact_prefix="$out/" "$@" "$out/corpus"
