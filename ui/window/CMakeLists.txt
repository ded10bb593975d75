latscope_library(window latscope::report latscope::diagnostics_page)
