"""Runs latscope-cli on emulated machines, one boot each, and compares all that it prints with their known rates.

usage: truth_test.py CLI shared|own [MACHINE...]

`shared` is every machine of `lab list`; `own` is those of profiles/, which also model the stalls group.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHARED = Path(os.environ.get("LATSCOPE_SHARED", HERE.parents[2] / "shared"))
TOLERANCE = 0.02
SKIPPED = 77

if not (SHARED / "lab/lab").exists():
    print(f"the lab is not in {SHARED}")
    sys.exit(1 if "CI" in os.environ else SKIPPED)
sys.path.append(str(SHARED / "lab"))

import model
from expected import ANY, Expected
from vendor_events import is_listed


def differences(where, expected, actual):
    """Every expected key is there and right, and no other key is."""
    for key in sorted(expected.keys() | actual.keys() - {"reasons"}):
        want, got = expected.get(key), actual.get(key)
        if key not in expected:
            yield f"{where} {key} is reported, but this machine cannot measure it"
        elif want is None:
            if got is not None:
                yield f"{where} {key} is {got}, but it is undefined"
            elif key in actual and key not in actual.get("reasons", {}):
                yield f"{where} {key} is null without a reason"
        elif want is ANY:
            if key not in actual:
                yield f"{where} {key} is missing"
        elif got is None or abs(got - want) > TOLERANCE * want:
            yield f"{where} {key} is {got}, not {want:.6g} {actual.get('reasons', {}).get(key, '')}"


def check_stat(expected, intervals):
    if len(intervals) != 2:
        yield f"stat printed {len(intervals)} intervals, not 2"
    for interval in intervals:
        for scope, units in expected.units.items():
            actual = interval.get(scope, {})
            for unit in sorted(units.keys() | actual.keys()):
                yield from differences(f"{scope} {unit}:", units.get(unit, {}), actual.get(unit, {}))
    probed = [cpu["probe_latency_ns"] for i in intervals for cpu in i["cpus"].values() if cpu.get("probe_latency_ns")]
    if expected.uses_probe and not probed:
        yield "the probe gave no value"


def check_pcm_latency(expected, status, text):
    """Reads the output as a script written for pcm-latency would."""
    cpus, sockets = expected.units["cpus"], expected.units["sockets"]
    keys = {key for unit in sockets.values() for key in unit}
    if status != (0 if keys & {"l1_miss_latency_ns", "ddr_read_latency_ns"} else 1):
        yield f"pcm-latency exited with {status}"
    if status != 0:
        return

    def compare(label, section, units, key):
        found = {n: None if value == "N/A" else float(value) for n, value in re.findall(rf"{label}(\d+): (\S+)", section)}
        if found.keys() != units.keys():
            yield f"pcm-latency lists {label} {sorted(found)} for {key}"
        for n, value in found.items():
            yield from differences(f"pcm-latency {label}{n}:", {key: units.get(n, {}).get(key)},
                                   {key: value} if value else {})

    _, table, means = text.split("L1 Cache Miss Latency(ns) [Adding 5 clocks for L1 Miss]\n")
    means, _, memory = means.partition("DDR read Latency(ns)\n")
    yield from compare("Core", table, cpus, "l1_miss_latency_ns")
    yield from compare("Socket", means, sockets, "l1_miss_latency_ns")
    yield from compare("Socket", memory, sockets if "ddr_read_latency_ns" in keys else {}, "ddr_read_latency_ns")


def check_machine(cli, name, profiles):
    groups = "latency,cache,memory,io" + (",stalls" if profiles else "")
    script = f"""
        {shlex.quote(cli)} stat --count 2 --format json --per-channel --metrics {groups} >stat || exit
        {shlex.quote(cli)} pcm-latency -i=1 -silent >pcm-latency; echo $? >status
        labctl unknown >unknown"""
    lab = [SHARED / "lab/lab", "--share", Path(cli).parent, *(["--profiles", profiles] if profiles else [])]
    with tempfile.TemporaryDirectory() as scratch:
        boot = subprocess.run([*lab, name, "--", "sh", "-c", script], cwd=scratch, capture_output=True, text=True)
        if boot.returncode != 0:
            return [f"exit status {boot.returncode}: {boot.stdout}{boot.stderr}"]
        output = {file.name: file.read_text() for file in Path(scratch).iterdir()}

    machine = model.Machine(name, profiles)
    expected = Expected(machine, stalls="stalls" in groups)
    return [*check_stat(expected, [json.loads(line) for line in output["stat"].splitlines()]),
            *check_pcm_latency(expected, int(output["status"]), output["pcm-latency"]),
            *(f"opened an event that no vendor lists: {line}" for line in output["unknown"].splitlines()
              if not is_listed(SHARED / "reference/vendor-events", machine, line))]


def main(cli, which, *names):
    profiles = {"shared": None, "own": str(HERE / "profiles")}[which]
    failed = False
    for name in names or model.names(profiles):
        problems = list(dict.fromkeys(check_machine(str(Path(cli).resolve()), name, profiles)))
        print(f"{'FAIL' if problems else 'PASS'} {name}", *problems[:20], sep="\n    ", flush=True)
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
