latscope_subdirectories(.)
