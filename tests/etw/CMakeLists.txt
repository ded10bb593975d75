latscope_test(etw latscope::doctor latscope::etw)
