find_library(pfm_library pfm REQUIRED)
latscope_test(catalog latscope::compat "${pfm_library}")
add_dependencies(test-catalog latscope-cli)
