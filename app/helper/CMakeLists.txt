latscope_program(latscope-helper latscope::core)
