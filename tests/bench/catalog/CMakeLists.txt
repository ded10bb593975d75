latscope_program(bench-catalog latscope::catalog)
