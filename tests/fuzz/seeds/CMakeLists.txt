latscope_program(write-fuzz-seeds latscope::fake_host)
