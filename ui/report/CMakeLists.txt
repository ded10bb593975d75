latscope_library(report latscope::details latscope::session latscope::machine_page)
