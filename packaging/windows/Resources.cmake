# latscope_windows_resources(PROGRAM) gives a program its manifest, version and icon.

enable_language(RC)

function(latscope_windows_resources program)
    set(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${program}.rc")
    configure_file("${folder}/latscope.rc.in" "${script}" @ONLY)
    target_sources(${program} PRIVATE "${script}")
    set_source_files_properties("${script}" PROPERTIES OBJECT_DEPENDS "${folder}/latscope.manifest;${folder}/latscope.ico")
    if(MSVC)
        target_link_options(${program} PRIVATE /MANIFEST:NO)
    endif()
    if(program STREQUAL "latscope")
        set_target_properties(${program} PROPERTIES WIN32_EXECUTABLE ON)
    endif()
endfunction()
