if(LATSCOPE_WINDOW)
    latscope_program(latscope latscope::window latscope::options)
    add_dependencies(latscope latscope-helper)
endif()
