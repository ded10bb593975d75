latscope_library(machine latscope::base PkgConfig::hwloc nlohmann_json::nlohmann_json)
