"""Looks up a line of `labctl unknown` in the vendor's event list for the emulated processor."""
import json
import re

LISTS = {"cpu": ("core", "cpu_atom"), "uncore": ("uncore", "uncore_experimental")}


def events_of(directory, cpu):
    model = f"{cpu['vendor']}-{cpu['family']}-{cpu['model']:X}"
    for file in sorted(directory.glob("*.json")):
        extract = json.loads(file.read_text())
        if any(re.fullmatch(pattern.replace("[:xdigit:]", "0-9A-F"), name)
               for pattern in extract["cpuids"] for name in (model, f"{model}-{cpu['stepping']:X}")):
            return extract["events"]
    return []


def is_listed(directory, machine, line):
    name, config = re.fullmatch(r"(\S+) type=\d+ config=(\w+) config1=\w+", line).groups()
    pmu = next(pmu for pmu in machine.pmus if name in pmu.names)
    lists = LISTS.get("uncore" if name.startswith("uncore_") else pmu.name, (pmu.name,))

    def matches(event):
        umask = int(event.get("UMaskExt", "0"), 16) << 8 | int(event.get("UMask", "0"), 16)
        terms = {"event": int(event["EventCode"], 16), "umask": umask, "cmask": int(event.get("CounterMask", "0"))}
        formats = pmu.spec["format"]
        return all(int(config, 16) & pmu.field(term) == pmu.field(term, value) if term in formats else value == 0
                   for term, value in terms.items())

    return any(event["list"] in lists and matches(event) for event in events_of(directory, machine.profile["cpu"]))
