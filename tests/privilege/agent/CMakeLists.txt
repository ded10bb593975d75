find_package(Qt6 REQUIRED COMPONENTS DBus)
latscope_program(dismissing-agent latscope::process Qt6::DBus)
