latscope_library(recording latscope::output PkgConfig::sqlite PkgConfig::zstd)

# Tiles are merged a row of floats at a time, which GCC does not vectorise at -O2 unless it is asked to.
target_compile_options(latscope_recording PRIVATE $<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>)
