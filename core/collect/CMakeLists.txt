latscope_library(collect latscope::catalog latscope::chase latscope::wire)

if(WIN32)
    target_link_libraries(latscope_collect PRIVATE ntdll)
endif()
