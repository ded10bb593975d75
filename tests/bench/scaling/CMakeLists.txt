latscope_program(bench-scaling latscope::fake_host latscope::output latscope::wire)
