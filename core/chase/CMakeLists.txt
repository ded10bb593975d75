latscope_library(chase latscope::base)

# These loops are the measuring instruments: unoptimised, they would time their own overhead.
target_compile_options(latscope_chase PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O2>)
