latscope_library(options latscope::plan CLI11::CLI11)
