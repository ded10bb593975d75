latscope_library(history latscope::recording)
