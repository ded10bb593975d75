latscope_library(generator latscope::recording latscope::test_support)
add_subdirectory(program)
