latscope_library(base fmt::fmt Threads::Threads)

configure_file(version.cpp.in version.cpp @ONLY)
target_sources(latscope_base PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/version.cpp")
