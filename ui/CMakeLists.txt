set(CMAKE_AUTOMOC ON)
latscope_subdirectories(.)
