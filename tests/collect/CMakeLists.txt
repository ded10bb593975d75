latscope_test(collect latscope::fake_host latscope::output)
