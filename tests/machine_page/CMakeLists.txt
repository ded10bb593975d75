latscope_test(machine_page Qt6::Widgets latscope::machine_page latscope::bench_samples)
