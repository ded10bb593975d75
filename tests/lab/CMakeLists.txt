# Python, because the expected values come from the lab's own model of each machine.
find_package(Python3 3.11 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT LINUX OR CMAKE_CROSSCOMPILING)
    return()
endif()

foreach(set IN ITEMS shared own)
    add_test(NAME lab-truth-${set} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/truth_test.py"
                                           $<TARGET_FILE:latscope-cli> ${set})
    set_tests_properties(lab-truth-${set} PROPERTIES LABELS unsanitized SKIP_RETURN_CODE 77 TIMEOUT 2400)
endforeach()
