latscope_library(plan latscope::machine)
