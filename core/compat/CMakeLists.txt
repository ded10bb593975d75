latscope_library(compat latscope::catalog latscope::metrics)
