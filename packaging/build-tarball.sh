#!/usr/bin/env bash
# build-tarball.sh x86_64|aarch64 [CMAKE_OPTION...]
# Builds the static latscope-cli and latscope-helper on Debian 12, and packs them into build-static-ARCH/*.tar.gz.
#
# Needs what ./dev installs, make, and for the other architecture its compiler, such as g++-aarch64-linux-gnu.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=packaging/debian-source.sh
source "$root/packaging/debian-source.sh"

case ${1:-} in
x86_64) debian_arch=amd64 ;;
aarch64) debian_arch=arm64 ;;
*) echo "usage: $0 x86_64|aarch64 [CMAKE_OPTION...]" >&2 && exit 2 ;;
esac
triplet=$1-linux-gnu
sysroot=${XDG_CACHE_HOME:-$HOME/.cache}/latscope/static/$1
target=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$1"
    -DCMAKE_CXX_COMPILER="$triplet-g++")

if [[ ! -e $sysroot/.stamp ]]; then
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    debian_binaries bookworm "$debian_arch" "$sysroot" lib{sqlite3,zstd,cap,seccomp}-dev
    find "$sysroot" -name '*.so' -delete

    # Debian's static hwloc needs libudev, which has no static form, and it has no static fmt.
    debian_source bookworm hwloc "$work/hwloc"
    (cd "$work/hwloc" && ./configure --quiet --host="$triplet" --prefix=/usr CFLAGS=-O2 --enable-static \
        --disable-{shared,dependency-tracking,plugins,io,libxml2,cairo,libudev})
    make -s -j"$(nproc)" -C "$work/hwloc/hwloc" install DESTDIR="$sysroot"
    make -s -C "$work/hwloc/include" install DESTDIR="$sysroot"
    install -Dm644 -t "$sysroot/usr/lib/$triplet/pkgconfig" "$work/hwloc/hwloc.pc"

    debian_source bookworm fmtlib "$work/fmt"
    cmake -S "$work/fmt" -B "$work/fmt-build" "${target[@]}" -DFMT_{DOC,TEST}=OFF -DCMAKE_INSTALL_PREFIX="$sysroot/usr"
    cmake --build "$work/fmt-build" --target install
    touch "$sysroot/.stamp"
fi

export PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig
build=$root/build-static-$1
cmake -S "$root" -B "$build" "${target[@]}" -DCMAKE_PREFIX_PATH="$sysroot/usr" -DCMAKE_LIBRARY_ARCHITECTURE="$triplet" \
    -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_FLAGS_RELEASE=-O2 \
    -DLATSCOPE_{WINDOW,TESTS}=OFF -DLATSCOPE_PORTABLE=ON "${@:2}"
cmake --build "$build" --parallel "$(nproc)" --target package
