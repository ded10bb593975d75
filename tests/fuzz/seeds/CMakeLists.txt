latscope_program(write-fuzz-seeds latscope::fake_host latscope::bench_samples latscope::doctor)
