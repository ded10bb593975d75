latscope_library(machine_page latscope::theme latscope::bench)
