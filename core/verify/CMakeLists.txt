latscope_library(verify latscope::doctor latscope::chase latscope::metrics)
