latscope_test(machine_bench latscope::bench_samples)
add_dependencies(test-machine_bench latscope-cli)

if(LINUX)
    add_subdirectory(lab)
endif()
