set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # moc reads only headers, so it need not wait for the libraries
latscope_subdirectories(.)
