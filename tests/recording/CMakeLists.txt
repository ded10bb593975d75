latscope_test(recording latscope::core latscope::generator)
add_dependencies(test-recording latscope-cli)
