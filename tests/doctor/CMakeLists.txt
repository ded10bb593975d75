latscope_test(doctor latscope::verify)
add_dependencies(test-doctor latscope-cli)

if(LINUX)
    add_subdirectory(lab)
endif()
