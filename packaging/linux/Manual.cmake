# Writes PAGE from TEMPLATE, with the options as PROGRAM and its SUBCOMMANDS describe them.
set(OPTIONS "")
foreach(subcommand IN ITEMS "" ${SUBCOMMANDS})
    execute_process(COMMAND "${PROGRAM}" ${subcommand} --manual OUTPUT_VARIABLE section COMMAND_ERROR_IS_FATAL ANY)
    string(APPEND OPTIONS "${section}")
endforeach()
string(STRIP "${OPTIONS}" OPTIONS)
configure_file("${TEMPLATE}" "${PAGE}" @ONLY)
