latscope_library(bench_samples latscope::bench latscope::test_support)
