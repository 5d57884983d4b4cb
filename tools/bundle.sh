#!/usr/bin/env bash
# Usage: bundle.sh BUILD_FOLDER OUTPUT_FOLDER
# Packs isarek with its shared libraries, except those that every system has and that its GPU drivers need current.
set -euo pipefail
binary=$1/isarek
name=$("$binary" --version | tr ' ' -)-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$2" "$stage/$name"/{bin,lib}

pack() { tar -C "$stage" -c --blocking-factor 1 --owner 0 --group 0 "$name/$1"; }

mapfile -t libraries < <(ldd "$binary" |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so/ { print $3 }'
    # Highway is opened at run time, so ldd does not list it.
    /sbin/ldconfig -p | awk '$1 ~ /^libhwy(_contrib)?\.so\.1$/ && !seen[$1]++ { print $NF }')

# The libraries take a minute to compress, so that part is kept. Joined xz streams read as one, and a tar archive
# goes on into the next once its two closing blocks are cut off.
packed=$1/bundle-$({ echo "$name"; stat -Lc '%n %s %Y' "${libraries[@]}"; } | sha256sum | cut -c 1-16).xz
if [[ ! -f $packed ]]; then
    install -m 644 "${libraries[@]}" "$stage/$name/lib"
    for library in "$stage/$name"/lib/*; do patchelf --set-rpath "\$ORIGIN" "$library"; done
    pack lib | head -c -1024 | xz -T0 -3 >"$packed.part"
    mv "$packed.part" "$packed"
fi

strip --strip-debug -o "$stage/$name/bin/isarek" "$binary"
patchelf --set-rpath "\$ORIGIN/../lib" "$stage/$name/bin/isarek"
cp "$1/sarek-device-info" "$stage/$name/bin"
pack bin | xz -3 | cat "$packed" - >"$2/$name.tar.xz"
echo "$2/$name.tar.xz"
