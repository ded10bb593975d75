add_subdirectory(fault_maker)
latscope_test(capture latscope::core)
add_dependencies(test-capture latscope-cli fault-maker)
