latscope_library(diagnostics_page latscope::theme latscope::verify)

if(LINUX)
    find_package(PolkitQt6-1 REQUIRED
                 HINTS "$ENV{XDG_CACHE_HOME}/latscope/polkit-qt" "$ENV{HOME}/.cache/latscope/polkit-qt")
    target_link_libraries(latscope_diagnostics_page PRIVATE PolkitQt6-1::Core)
endif()
