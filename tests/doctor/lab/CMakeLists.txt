latscope_test(doctor_lab)
add_dependencies(test-doctor_lab latscope-cli)
set_tests_properties(doctor_lab PROPERTIES LABELS unsanitized TIMEOUT 1200)
