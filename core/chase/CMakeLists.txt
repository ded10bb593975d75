latscope_library(chase latscope::base)
