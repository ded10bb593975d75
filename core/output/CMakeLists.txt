latscope_library(output latscope::metrics)
