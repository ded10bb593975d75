latscope_program(fault-maker Threads::Threads)
