latscope_library(capture latscope::wire)
