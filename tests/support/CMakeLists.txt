latscope_library(test_support Qt6::Test latscope::catalog latscope::metrics)

add_library(latscope_test_main STATIC main/core_main.cpp)
target_link_libraries(latscope_test_main PUBLIC latscope::test_support)
if(LATSCOPE_WINDOW)
    add_library(latscope_gui_test_main STATIC main/gui_main.cpp)
    target_link_libraries(latscope_gui_test_main PUBLIC latscope::test_support Qt6::Widgets)
endif()

# A file and not a definition, so that a compiler cache serves every checkout.
file(WRITE "${PROJECT_BINARY_DIR}/source-directory.txt" "${PROJECT_SOURCE_DIR}")
