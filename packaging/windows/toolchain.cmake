# Cross-builds for 64-bit Windows with mingw-w64, against the static libraries
# that build-dependencies.sh installs. Tests run under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)

# Only the posix variant has std::thread.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Programs then need no DLL that Windows lacks.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_PROJECT_latscope_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/link-with-lld.cmake")

if("$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(_latscope_prefix "$ENV{HOME}/.cache/latscope/windows/prefix")
else()
    set(_latscope_prefix "$ENV{XDG_CACHE_HOME}/latscope/windows/prefix")
endif()

set(CMAKE_FIND_ROOT_PATH "${_latscope_prefix}" /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# pkg-config must not offer the host's libraries.
set(ENV{PKG_CONFIG_LIBDIR} "${_latscope_prefix}/lib/pkgconfig")
unset(ENV{PKG_CONFIG_PATH})

# moc and rcc come from the host's Qt, which must be of the same version.
set(QT_HOST_PATH /usr CACHE PATH "The host's Qt")
set(QT_HOST_PATH_CMAKE_DIR "/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/cmake"
    CACHE PATH "The CMake packages of the host's Qt")
