if(LATSCOPE_WINDOW)
    latscope_test(ui Qt6::Widgets latscope::window latscope::generator latscope::bench_samples)
    add_dependencies(test-ui latscope)
endif()
