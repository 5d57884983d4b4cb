#!/usr/bin/env bash
# Usage: portable/build.sh wheel|bundle. `./dev wheel` and `./dev bundle` run this.
#
# Builds isarek for glibc 2.28 in build-portable/, with conda-forge's compiler and libraries, and packs it into dist/.
# Prints the path of the result.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
work=$root/build-portable
env=$work/env
fail() { echo "dev: $*" >&2 && exit 1; }

[[ $(uname -m) == x86_64 && -f /etc/debian_version ]] || fail "the $1 can be built only on Debian or Ubuntu, on x86-64"
if ! cmp -s "$root/portable/environment.yml" "$env/environment.yml"; then
    command -v micromamba >/dev/null ||
        fail "the $1 is built with conda-forge's compiler and libraries, which needs micromamba on the PATH." \
            "See https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    echo "dev: installing portable/environment.yml into build-portable/" >&2
    rm -rf "$env" "$work/build"
    # The licences are read from the unpacked packages, so those are kept here, where no `clean` removes them.
    CONDA_PKGS_DIRS=$work/packages micromamba create -y -q -p "$env" -f "$root/portable/environment.yml" >&2
    # conda-forge has no libcsv. The system's will do: it is small, and pack.py checks what it asks of glibc.
    cp /usr/include/csv.h "$env/include"
    cp -P /usr/lib/x86_64-linux-gnu/libcsv.so* "$env/lib"
    cp "$root/portable/environment.yml" "$env"
fi

export PATH=$env/bin:$PATH
unset PYTHONPATH PYTHONHOME
if [[ ! -f $work/build/build.ninja ]]; then
    CC="$(command -v ccache || true) x86_64-conda-linux-gnu-cc" CFLAGS='' CPPFLAGS="-isystem $env/include" \
        LDFLAGS="-L$env/lib -Wl,-rpath,$env/lib" PKG_CONFIG_PATH='' \
        PKG_CONFIG_LIBDIR=$env/lib/pkgconfig:$env/share/pkgconfig \
        meson setup "$work/build" "$root" -Dportable=true -Dwheel=true --auto-features enabled \
        -Doptimization=2 -Ddebug=false --prefix / --libdir lib --datadir data -Dpython.platlibdir=/python >&2
fi
rm -rf "$work/installed"
meson install -C "$work/build" --destdir "$work/installed" --quiet >&2
exec python "$root/portable/pack.py" "$1" "$work" "$root/dist"
