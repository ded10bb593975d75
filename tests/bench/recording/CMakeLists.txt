latscope_program(bench-recording latscope::analysis latscope::generator)
