latscope_library(process latscope::base)
