latscope_library(tracks latscope::theme latscope::analysis latscope::bench latscope::history Qt6::Charts)
