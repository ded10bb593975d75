latscope_library(etw latscope::collect)
