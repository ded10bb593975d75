if(LATSCOPE_WINDOW)
    latscope_program(bench-window latscope::window)
endif()
