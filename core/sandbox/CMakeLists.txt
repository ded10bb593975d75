if(LINUX)
    latscope_library(sandbox latscope::base PkgConfig::cap PkgConfig::seccomp)
endif()
