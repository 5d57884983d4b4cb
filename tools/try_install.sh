#!/usr/bin/env bash
# Usage: tools/try_install.sh meson|wheel|bundle|binder
#
# Gets the committed isarek that way in an empty folder, as docs/install.md tells a user to, and runs the notebooks
# with it away from the source and with no compiler on the PATH. Each way is a whole build, so ./dev test leaves them
# out. They expect the packages of ./dev build; binder needs micromamba, and started as root it runs as nobody.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
way=${1-}
[[ $way =~ ^(meson|wheel|bundle|binder)$ ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/prefix
as_user=()
git clone -q "$root" "$work/source"
cp -r "$work/source/notebooks" "$work"
cd "$work"

make_python_environment() {
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q nbclient
}

case $way in
meson) # with the other compiler, and with nothing optional
    make_python_environment
    CC=clang meson setup build source --prefix "$prefix" --auto-features disabled -Dwerror=true
    meson install -C build
    man -l "$prefix/share/man/man1/isarek.1" >/dev/null
    ;;
wheel)
    make_python_environment
    "$prefix/bin/pip" wheel -q "git+file://$work/source"
    "$prefix/bin/pip" install -q isarek-*.whl
    ;;
bundle)
    make_python_environment
    tar -xf "$("$root/dev" bundle)" --strip-components 1 -C "$prefix"
    ldd "$prefix/bin/isarek" | grep "libLLVM.* => $prefix/"
    "$prefix/bin/isarek" install --prefix "$prefix"
    ;;
binder)
    micromamba create -y -q -p "$prefix" -f source/.binder/environment.yml --always-copy
    if ((EUID == 0)); then
        chown -R nobody "$work"
        as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    "${as_user[@]}" env -i -C source HOME="$work" PATH="$prefix/bin:/usr/bin:/bin" NB_PYTHON_PREFIX="$prefix" \
        .binder/postBuild
    ;;
esac

rm -rf source build
"$prefix/bin/sarek-device-info"
"${as_user[@]}" env -i HOME="$work" PATH=/nowhere "$prefix/bin/jupyter-execute" notebooks/*.ipynb
echo "$way: isarek is installed, and runs the notebooks"
