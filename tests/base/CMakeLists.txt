latscope_test(base latscope::base)
