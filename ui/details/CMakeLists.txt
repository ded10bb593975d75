latscope_library(details latscope::timeline latscope::analysis)
