#!/usr/bin/env bash
# Cross-builds build-windows-zip/latscope-VERSION-windows-x64.zip on Debian 12. The first run also builds Qt, which takes
# up to 45 minutes; later runs find it in the cache.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

./dev install g++-mingw-w64-x86-64-posix cmake ninja-build make gcc tcl pkgconf dpkg-dev debian-archive-keyring \
    clang lld qt6-base-dev qt6-base-dev-tools
packaging/windows/build-dependencies.sh libraries
packaging/windows/build-dependencies.sh qt

programs=(latscope latscope-cli latscope-helper)
cmake --preset windows-zip --log-level=WARNING "$@"
cmake --build --preset windows-zip --parallel "$(nproc)" --target "${programs[@]}"

build=$PWD/build-windows-zip
name=latscope-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-windows-x64
rm -rf "${build:?}/$name" "$build/$name.zip"
mkdir "$build/$name"
for program in "${programs[@]}"; do
    x86_64-w64-mingw32-strip -o "$build/$name/$program.exe" "$build/bin/$program.exe"
done
cp LICENSE "$build/$name/LICENSE.txt"
cp -r docs "$build/$name/"
(cd "$build" && cmake -E tar cf "$name.zip" --format=zip "$name")
echo "$build/$name.zip"
