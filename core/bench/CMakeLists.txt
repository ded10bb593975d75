latscope_library(bench latscope::chase latscope::machine latscope::output)
