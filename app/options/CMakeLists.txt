latscope_library(options latscope::capture CLI11::CLI11)
