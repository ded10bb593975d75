latscope_library(fake_host latscope::collect latscope::test_support)
