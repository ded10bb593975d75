latscope_library(collect latscope::catalog latscope::chase latscope::wire)
