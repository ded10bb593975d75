latscope_library(report latscope::details latscope::program latscope::machine_page)
