latscope_library(timeline latscope::tracks)
