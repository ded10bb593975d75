latscope_test(analysis latscope::analysis latscope::generator)
