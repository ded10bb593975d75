latscope_library(wire latscope::plan)
