if(LINUX)
    add_subdirectory(linux)
endif()
