#include "tests/support/synthetic_machine.h"

namespace latscope::test {

Machine cascadeLake(std::uint32_t sockets, std::uint32_t coresPerSocket, std::uint32_t threadsPerCore) {
    Machine machine{.model = {"GenuineIntel", "Synthetic Xeon", 6, 0x55, 7}, .kernel = "6.1.0"};
    for (std::uint32_t socket = 0; socket < sockets; ++socket) {
        machine.nodes.push_back({NodeId(socket), 64ULL << 30});
        for (std::uint32_t core = socket * coresPerSocket; core < (socket + 1) * coresPerSocket; ++core)
            for (std::uint32_t thread = 0; thread < threadsPerCore; ++thread)
                machine.cpus.push_back({.id = CpuId(machine.cpus.size()),
                                        .socket = SocketId(socket),
                                        .node = NodeId(socket),
                                        .l3 = socket,
                                        .core = core,
                                        .thread = thread,
                                        .l1Bytes = 32 << 10,
                                        .l2Bytes = 1 << 20,
                                        .l3Bytes = 27 << 20});
    }
    return machine;
}

PmuInventory cascadeLakePmus(const Machine& machine, std::uint32_t channels, std::uint32_t slices) {
    CpuSet firstOfEachSocket;
    std::set<SocketId> seen;
    for (const Cpu& cpu : machine.cpus)
        if (seen.insert(cpu.socket).second)
            firstOfEachSocket.insert(cpu.id);

    const Pmu uncore{.cpus = firstOfEachSocket, .format = {{"event", "config:0-7"}, {"umask", "config:8-15"}}};
    Pmu slice = uncore;
    slice.format.insert({{"filter_rem", "config1:32"},
                         {"filter_loc", "config1:33"},
                         {"filter_nm", "config1:36"},
                         {"filter_not_nm", "config1:37"},
                         {"filter_opc0", "config1:41-50"},
                         {"filter_nc", "config1:62"}});
    Pmu core{.name = "cpu", .type = 4, .format = uncore.format, .driver = "skylake"};
    core.format.insert({{"cmask", "config:24-31"}, {"inv", "config:23"}, {"edge", "config:18"}});

    PmuInventory inventory{
        {{.name = "software", .type = 1},
         core,
         {.name = "msr", .type = 9, .format = {{"event", "config:0-63"}}, .aliases = {"tsc", "aperf", "mperf"}}}};
    const auto addBoxes = [&](Pmu box, std::string_view family, std::uint32_t count) {
        for (std::uint32_t number = 0; number < count; ++number) {
            box.name = fmt::format("{}_{}", family, number);
            box.type = 10 + std::uint32_t(inventory.pmus.size());
            inventory.pmus.push_back(box);
        }
    };
    addBoxes(uncore, "uncore_imc", channels);
    addBoxes(slice, "uncore_cha", slices);
    return inventory;
}

} // namespace latscope::test
