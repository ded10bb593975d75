# GNU ld takes over a minute to link each of these programs, and lld a second or two. Debian's mingw-w64 GCC ignores
# -fuse-ld, so Clang drives the link, with GCC's own runtime.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name= OUTPUT_VARIABLE gcc_runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "<CMAKE_CXX_COMPILER>" "clang++ --target=x86_64-w64-mingw32 -fuse-ld=lld -pthread -L${gcc_runtime}"
               CMAKE_CXX_LINK_EXECUTABLE "${CMAKE_CXX_LINK_EXECUTABLE}")
