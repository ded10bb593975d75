latscope_test(machine latscope::machine)
