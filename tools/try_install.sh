#!/usr/bin/env bash
# Usage: tools/try_install.sh wheel|bundle|pip|meson|binder
#
# Gets isarek that way in an empty folder, as docs/install.md tells a user to, and runs its lessons away from the source
# and with no compiler on the PATH. Each way is a whole build, so ./dev test leaves them out.
#
# wheel and bundle come from the working tree, and the others from the last commit. wheel needs root and debootstrap;
# pip and meson expect the packages of ./dev build; binder needs micromamba, and started as root it runs as nobody.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
way=${1-}
[[ $way =~ ^(wheel|bundle|pip|meson|binder)$ ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
prefix=$work/prefix
home=$work
enter=() # what comes before each command of the user's
git clone -q "$root" "$work/source"
cd "$work"

# PoCL, where the machine has it, cannot work without a linker on the PATH.
as_user() { "${enter[@]}" /usr/bin/env -i -C "$home" HOME="$home" PATH=/nowhere SPOC_DISABLE_OPENCL=1 "$@"; }

make_python_environment() {
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q nbclient "$@"
}

# A Debian 12 that has Python and nothing else, entered as nobody. /proc is mounted for each command alone.
make_bare_debian() {
    ((EUID == 0)) || { echo "wheel: a chroot needs root" >&2 && exit 2; }
    debootstrap --variant=minbase --include=python3-venv bookworm debian >debootstrap.log ||
        { tail debootstrap.log >&2 && exit 1; }
    if find debian -xdev ! -type d | grep -E '/(libLLVM|libzmq|libOpenCL|libvulkan)[^/]*$|/bin/(cc|gcc|clang|as|ld)$'; then
        echo "wheel: that Debian is not bare" >&2 && exit 1
    fi
    home=/home/student
    prefix=$home/venv
    install -d -o nobody "debian$home"
    enter=(unshare --fork --pid --mount-proc="$work/debian/proc" chroot --userspec nobody:nogroup "$work/debian")
}

# try_python: the README's example, and the magic
try_python() {
    local example printed
    # shellcheck disable=SC2016
    example=$(sed -n '/^```python$/,/^```$/{/^```/!p}' "$root/README.md")
    printed=$(as_user "$prefix/bin/python" -c "$example")
    [[ $printed == '[ 0.  1.  4.  9. 16. 25. 36. 49.]' ]] || { echo "the README's example gave $printed" >&2 && exit 1; }
    as_user "$prefix/bin/jupyter-execute" lessons/python/colab.ipynb
}

case $way in
wheel)
    make_bare_debian
    python3 -m pip download -q --only-binary :all: --python-version 3.11 -d debian/wheels \
        "$("$root/dev" wheel)" nbclient ipykernel numpy
    as_user /usr/bin/python3 -m venv "$prefix"
    as_user "$prefix/bin/pip" install -q --no-index --find-links /wheels isarek nbclient ipykernel numpy
    as_user /usr/bin/test -d "$prefix/share/jupyter/labextensions/@jupyter-widgets/jupyterlab-manager"
    ;;
bundle)
    make_python_environment
    tar -xf "$("$root/dev" bundle)" --strip-components 1 -C "$prefix"
    "$prefix/bin/isarek" install --prefix "$prefix"
    # Once on glibc 2.28 itself. The dynamic linker stands beside the command, which looks for its library from there.
    glibc=$root/build-portable/env/x86_64-conda-linux-gnu/sysroot/lib64
    cp "$glibc/ld-linux-x86-64.so.2" "$prefix/bin/ld.so"
    LD_BIND_NOW=1 "$prefix/bin/ld.so" --inhibit-cache --library-path "$glibc" "$prefix/bin/isarek" --native -e \
        'assert ((Parallel.sort (Parallel.map (fun x -> 0 - x) (Vector.init Int32 100_000 Int32.of_int))).(0) = -99999l)'
    ;;
pip)
    make_python_environment ipykernel numpy "git+file://$work/source"
    ;;
meson) # with the other compiler, and with nothing optional
    make_python_environment
    CC=clang meson setup build source --prefix "$prefix" --auto-features disabled -Dwerror=true
    meson install -C build
    man -l "$prefix/share/man/man1/isarek.1" >/dev/null
    ;;
binder)
    micromamba create -y -q -p "$prefix" -f source/.binder/environment.yml --always-copy
    if ((EUID == 0)); then
        chown -R nobody "$work"
        enter=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    "${enter[@]}" env -i -C source HOME="$work" PATH="$prefix/bin:/usr/bin:/bin" NB_PYTHON_PREFIX="$prefix" \
        .binder/postBuild
    as_user "$prefix/bin/jupyter-labextension" list 2>&1 | grep '@jupyter-widgets/jupyterlab-manager.*enabled.*OK'
    ;;
esac

rm -rf source build
as_user PATH=/usr/bin:/bin SPOC_DISABLE_OPENCL=0 "$prefix/bin/sarek-device-info" --verbose
as_user "$prefix/bin/isarek" lessons lessons
as_user /bin/sh -c "'$prefix/bin/jupyter-execute' lessons/*.ipynb lessons/puzzles/solutions.ipynb"
if [[ $way == wheel || $way == pip ]]; then try_python; fi
echo "$way: isarek is installed, and runs the lessons"
