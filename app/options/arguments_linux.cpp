#include "app/options/command_line.h"

namespace latscope {

std::vector<std::string> programArguments(int argc, char** argv) {
    return {argv + std::min(argc, 1), argv + argc};
}

} // namespace latscope
