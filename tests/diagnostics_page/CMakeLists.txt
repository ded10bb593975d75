if(LATSCOPE_WINDOW)
    latscope_test(diagnostics_page Qt6::Widgets latscope::diagnostics_page)
    add_dependencies(test-diagnostics_page latscope-cli)
endif()
