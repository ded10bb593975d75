#!/usr/bin/env bash
# Builds polkit-qt for Qt 6 from Debian 13's source package, as Debian 12 has it for Qt 5 only.
# Prints the directory to add to CMAKE_PREFIX_PATH.
#
# Needs: cmake ninja-build dpkg-dev qt6-base-dev libpolkit-gobject-1-dev libpolkit-agent-1-dev
set -euo pipefail

# shellcheck source=packaging/debian-source.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian-source.sh"

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/latscope/polkit-qt

mkdir -p "$prefix"
exec {lock}>"$prefix/.lock"
flock "$lock"

if [[ ! -e $prefix/.stamp ]]; then
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    debian_source trixie polkit-qt-1 "$work/source"
    cmake -S "$work/source" -B "$work/build" -G Ninja -DQT_MAJOR_VERSION=6 \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_INSTALL_RPATH="\$ORIGIN"
    cmake --build "$work/build" --target install
    touch "$prefix/.stamp"
fi >&2

echo "$prefix"
