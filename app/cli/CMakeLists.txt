latscope_program(latscope-cli latscope::options latscope::core)
