#include "ui/program/process_list.h"

namespace latscope {

Result<std::vector<ListedProcess>> listOwnProcesses() {
    return failure("Windows cannot count one process, only the whole machine");
}

} // namespace latscope
