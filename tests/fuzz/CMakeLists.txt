# Each NAME_fuzzer.cpp becomes bin/fuzz-NAME. Every build lists them in a library, so that clang-tidy sees them.
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
add_library(latscope_fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
set_target_properties(latscope_fuzzers PROPERTIES UNITY_BUILD OFF)
target_link_libraries(latscope_fuzzers PRIVATE latscope::core)

if(LATSCOPE_FUZZ)
    add_subdirectory(seeds)
    foreach(source IN LISTS fuzzers)
        string(REGEX REPLACE ".*/(.*)_fuzzer.cpp" "\\1" name "${source}")
        add_executable(fuzz-${name} "${source}")
        target_link_libraries(fuzz-${name} PRIVATE latscope::core -fsanitize=fuzzer)
        add_dependencies(fuzz-${name} write-fuzz-seeds)
        add_test(NAME fuzz-${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                           ${name} -seed=1 -runs=20000 -max_total_time=30)
    endforeach()
endif()
