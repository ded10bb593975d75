latscope_program(latscope-generate latscope::generator latscope::options)
