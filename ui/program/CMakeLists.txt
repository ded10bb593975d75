latscope_library(program latscope::timeline latscope::session latscope::process)
