"""All that `stat --per-channel` should print on a lab machine: its truth, and what follows from its model."""

ANY = object()  # a key that must be there, but whose value the model does not fix
CPU_LATENCIES = {"l1_miss_latency_ns", "l1_miss_stall_ns", "l3_miss_load_latency_ns"}

# What weighs a CPU in its socket's mean.
WEIGHTS = {"l1_miss_latency_ns": "l1_misses", "l1_miss_stall_ns": "l1_misses", "l3_miss_load_latency_ns": "l3_misses",
           "frequency_ghz": "ref_cycles", "ipc": "cycles", "busy": "tsc", "l1_hit_rate": "loads",
           "l2_hit_rate": "l2_loads", "l3_hit_rate": "l3_loads", "l1_mpki": "instructions", "l2_mpki": "instructions",
           "l3_mpki": "instructions", "memory_stall_share": "cycles", "tlb_walk_share": "cycles",
           "misses_in_flight": "cycles"}

# A quarter of the misses are remote, at 1.45 of the mean latency.
REMOTE_FACTOR = 1.45
LOCAL_FACTOR = (1 - 0.25 * REMOTE_FACTOR) / 0.75


class Expected:
    def __init__(self, machine, stalls):
        self.machine, self.stalls = machine, stalls
        self.units = machine.truth() | {"channels": {}}
        self.uses_probe = not any(CPU_LATENCIES & cpu.keys() for cpu in self.units["cpus"].values())
        for n in machine.online:
            self.add_cpu_keys(n)
        for s in range(len(machine.sockets)):
            self.add_socket_means(s)
            for pmu in machine.pmus:
                self.add_slice_keys(s, pmu)
                self.add_channels(s, pmu)
            add_total(self.units["sockets"][str(s)])

    def rates(self, n):
        """On Intel's big cores, a fifth of the L1 misses hit a fill buffer and go no further."""
        values = self.machine.cpus[n].values
        big_intel = (self.machine.profile["cpu"]["vendor"] == "GenuineIntel"
                     and "l1_miss_stall_ns" not in self.units["cpus"][str(n)])
        onward = 0.8 if big_intel else 1
        return values | {"l2_loads": onward * values["l1_misses"], "l3_loads": onward * values["l2_misses"],
                         "l2_misses": onward * values["l2_misses"], "l3_misses": onward * values["l3_misses"]}

    def add_cpu_keys(self, n):
        cpu, rates = self.units["cpus"][str(n)], self.rates(n)
        for level in ("l1", "l2", "l3"):
            if f"{level}_hit_rate" in cpu:
                cpu[f"{level}_mpki"] = 1000 * rates[f"{level}_misses"] / rates["instructions"] if rates["busy"] else None
        if self.stalls and "l1_miss_stall_ns" in cpu:
            stalled = rates["l1_misses"] * rates["l1_miss_stall_ns"] / 1e9
            cpu["memory_stall_share"] = stalled / rates["busy"] if rates["busy"] else None
        cpu["busy"] = rates["busy"] if "frequency_ghz" in cpu else ANY
        if self.uses_probe:
            cpu["probe_latency_ns"] = ANY

    def add_socket_means(self, s):
        members = [(self.units["cpus"][str(n)], self.rates(n)) for n in self.machine.online
                   if self.machine.cpus[n].socket == s]
        for key in {key for cpu, _ in members for key in cpu}:
            values = [(cpu[key], rates) for cpu, rates in members if cpu.get(key) is not None]
            if not values or values[0][0] is ANY:
                mean = ANY if values else None
            else:
                mean = sum(v * r[WEIGHTS[key]] for v, r in values) / sum(r[WEIGHTS[key]] for _, r in values)
            self.units["sockets"][str(s)][key] = mean

    def add_slice_keys(self, s, pmu):
        socket, values = self.units["sockets"][str(s)], self.machine.sockets[s]
        if "llc_miss_latency_ns" not in pmu.measures:
            return
        if "uncore_ghz" in values:
            socket["uncore_frequency_ghz"] = values["uncore_ghz"]
        if len(self.machine.sockets) > 1 and any("remote" in str(rate) for rate in pmu.spec["events"].values()):
            socket["llc_miss_local_latency_ns"] = LOCAL_FACTOR * values["llc_miss_latency_ns"]
            socket["llc_miss_remote_latency_ns"] = REMOTE_FACTOR * values["llc_miss_latency_ns"]
            if pmu.name == "amd_l3":
                socket["llc_miss_cxl_latency_ns"] = None  # counted, but none is fitted

    def add_channels(self, s, pmu):
        socket = self.machine.sockets[s]
        keys = [key for key in pmu.measures if key.startswith(("ddr_", "pmm_"))]
        first_cpu = next(n for n, cpu in enumerate(self.machine.cpus) if cpu.socket == s)
        if keys and pmu.spec.get("per") in ("channel", "controller"):
            boxes = [pmu.values(first_cpu, box) for box in range(len(pmu.names))]
        elif keys and pmu.name == "amd_df":
            # The fabric has an event for each channel, and the first two are fitted.
            count = 8 if keys == ["ddr_total_gbps"] else 12
            boxes = [socket | {"share": share} for share in [0.55, 0.45] + [0] * (count - 2)]
        else:
            return
        for number, box in enumerate(boxes):
            channel = self.units["channels"][f"{s}/{number}"] = {}
            for key in keys:
                if self.units["sockets"][str(s)][key] is None:
                    channel[key] = None
                elif key.endswith("_gbps"):
                    channel[key] = socket[key] * box["share"]
                else:
                    channel[key] = box[key] if box["share"] else None
            add_total(channel)


def add_total(unit):
    if "ddr_read_gbps" in unit:
        unit["ddr_total_gbps"] = unit["ddr_read_gbps"] + unit["ddr_write_gbps"]
