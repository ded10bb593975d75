latscope_library(metrics latscope::plan)
