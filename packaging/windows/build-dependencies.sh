#!/usr/bin/env bash
# Cross-builds latscope's Windows dependencies, as static libraries, from Debian's
# source packages into the prefix that toolchain.cmake searches.
#
#   libraries  all that the command line and the helper need (the default)
#   qt         what the window needs besides
#
# Each package is built once; delete its stamp to build it again.
#
# Needs: g++-mingw-w64-x86-64-posix cmake ninja-build make gcc tcl pkg-config dpkg-dev,
# and for Qt the host's tools: qt6-base-dev qt6-base-dev-tools
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=packaging/debian-source.sh
source "$here/../debian-source.sh"

root=${XDG_CACHE_HOME:-$HOME/.cache}/latscope/windows
prefix=$root/prefix
cc=x86_64-w64-mingw32-gcc-posix

# The recipes run in the unpacked source.

cmake_install() {
    cmake -B _build -G Ninja --toolchain "$here/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DBUILD_SHARED_LIBS=OFF "$@"
    cmake --build _build --parallel "$(nproc)"
    cmake --install _build
}

build_hwloc() {
    ./configure --quiet --host=x86_64-w64-mingw32 --prefix="$prefix" CC="$cc" CFLAGS=-O1 \
        --enable-static --disable-{shared,dependency-tracking,plugins,io,libxml2,cairo,libudev}
    # The library alone, without the tools and their documentation.
    make -j"$(nproc)" -C hwloc install
    make -C include install
    install -Dm644 -t "$prefix/lib/pkgconfig" hwloc.pc
}

build_sqlite3() {
    # The generators of the single-file source run on the host.
    ./configure --quiet --prefix="$prefix" --disable-{tcl,readline}
    make -j"$(nproc)" sqlite3.c
    "$cc" -O1 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_MATH_FUNCTIONS -c sqlite3.c
    x86_64-w64-mingw32-ar rcs libsqlite3.a sqlite3.o
    sed -i /^Libs.private:/d sqlite3.pc # those are the host's
    install -Dm644 -t "$prefix/include" sqlite3.h
    install -Dm644 -t "$prefix/lib" libsqlite3.a
    install -Dm644 -t "$prefix/lib/pkgconfig" sqlite3.pc
}

build_libzstd() {
    cmake_install -S build/cmake -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" \
        -DZSTD_{BUILD_SHARED,BUILD_PROGRAMS,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
}

build_fmtlib() { cmake_install -DFMT_{DOC,TEST}=OFF; }

build_nlohmann-json3() { cmake_install -DJSON_BuildTests=OFF; }

build_cli11() { cmake_install -DCLI11_BUILD_{DOCS,TESTS,EXAMPLES}=OFF; }

# -O1 compiles much faster than Qt's own -O2 and -O3.
qt_install() {
    cmake_install -DQT_BUILD_EXAMPLES=OFF -DQT_BUILD_TESTS=OFF -DBUILD_WITH_PCH=ON \
        -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG" "$@"
}

build_qt6-base() {
    local off=(
        network sql dbus testlib xml concurrent printsupport opengl vulkan direct2d pkg_config zstd
        tabletevent # Debian strips the wintab headers
        gif ico jpeg movie textodfwriter textmarkdownwriter mimetype_database
        jalalicalendar islamiccivilcalendar hijricalendar
        mdiarea wizard lcdnumber dial splashscreen columnview datawidgetmapper undoview
        fontdialog colordialog
    )
    local flags=("${off[@]/#/-DFEATURE_}")
    qt_install -DINPUT_opengl=no "${flags[@]/%/=OFF}"
}

# Debian 13's, because not every mirror has the source of Debian 12's.
# Its C++ suits Qt 6.4 as it is; its build files expect Qt 6.8.
build_qt6-svg() {
    sed -i '/QT_REPO_MODULE_VERSION/s/"[0-9.]*"/"6.4.2"/' .cmake.conf
    sed -i /qt_internal_project_setup/d CMakeLists.txt
    sed -i 's/^qt_internal_add_module(Svg[A-Za-z]*$/& GENERATE_CPP_EXPORTS/' src/svg*/CMakeLists.txt
    # shellcheck disable=SC2016 # Perl expands the variable
    echo '%modules = (QtSvg => "$basedir/src/svg", QtSvgWidgets => "$basedir/src/svgwidgets");' >sync.profile
    qt_install
}

build_qt6-charts() {
    qt_install -DFEATURE_charts_{pie,spline,boxplot,candlestick}_chart=OFF
}

case ${1:-libraries} in
    libraries) packages=(hwloc sqlite3 libzstd fmtlib nlohmann-json3 cli11) ;;
    qt) packages=(qt6-base qt6-svg qt6-charts) ;;
    *) echo "usage: $0 [libraries|qt]" >&2; exit 2 ;;
esac

mkdir -p "$prefix/stamps" "$root/work"
for package in "${packages[@]}"; do (
    exec {lock}>"$root/work/$package.lock"
    flock "$lock"
    [[ -e $prefix/stamps/$package ]] && exit
    work=$root/work/$package
    # An interrupted build resumes where it stopped.
    if [[ ! -e $work/.unpacked ]]; then
        suite=bookworm
        [[ $package == qt6-svg ]] && suite=trixie
        debian_source "$suite" "$package" "$work"
        touch "$work/.unpacked"
    fi
    (cd "$work"; "build_$package")
    touch "$prefix/stamps/$package"
    rm -rf "$work"
) done
