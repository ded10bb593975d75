latscope_program(latscope-cli latscope::options latscope::core)
add_dependencies(latscope-cli latscope-helper)
