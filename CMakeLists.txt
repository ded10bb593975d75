cmake_minimum_required(VERSION 3.25)
project(latscope VERSION 0.1.0 DESCRIPTION "Live memory-latency profiler" LANGUAGES CXX)

option(LATSCOPE_WINDOW "Build the Qt window" ON)
option(LATSCOPE_TESTS "Build the tests and benchmarks" ON)
option(LATSCOPE_FUZZ "Build the fuzzers too, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

latscope_subdirectories(core)
# The programs and tests may use all of core; the linker keeps what they call.
get_property(core_libraries GLOBAL PROPERTY LATSCOPE_LIBRARIES)
add_library(latscope::core INTERFACE IMPORTED)
target_link_libraries(latscope::core INTERFACE ${core_libraries})

if(LATSCOPE_WINDOW)
    add_subdirectory(ui)
endif()
latscope_subdirectories(app)
add_subdirectory(packaging)
if(LATSCOPE_TESTS)
    enable_testing()
    if(WIN32)
        add_subdirectory(tests/windows) # the others need Linux, or run there on the same portable code
    else()
        latscope_subdirectories(tests)
    endif()
endif()
