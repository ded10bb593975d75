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
INTERVALS = 3
SKIPPED = 77

if not (SHARED / "lab/lab").exists():
    print(f"the lab is not in {SHARED}")
    sys.exit(1 if "CI" in os.environ else SKIPPED)
sys.path.append(str(SHARED / "lab"))

import model
from expected import ANY, WEIGHTS, Expected
from vendor_events import is_listed


def difference(key, expected, actual):
    """What is wrong with one key of a unit, if anything."""
    want, got, reason = expected.get(key), actual.get(key), actual.get("reasons", {}).get(key)
    if key not in expected:
        return "is reported, but this machine cannot measure it"
    if key in actual and got is None and not reason:
        return "is null without a reason"
    if want is ANY:
        return None if key in actual else "is missing"
    if want is None:
        return None if got is None else f"is {got}, but it is undefined"
    if got is None or abs(got - want) > TOLERANCE * want:
        return f"is {reason or got}, not {want:.6g}"
    return None


def check_stat(expected, intervals):
    if len(intervals) != INTERVALS:
        yield f"stat printed {len(intervals)} intervals, not {INTERVALS}"
    for scope, units in expected.units.items():
        for unit in sorted(set(units).union(*(interval.get(scope, {}) for interval in intervals))):
            printed = [interval.get(scope, {}).get(unit, {}) for interval in intervals]
            wanted = units.get(unit, {})
            for key in sorted(set(wanted).union(*printed) - {"reasons"}):
                problems = [difference(key, wanted, values) for values in printed]
                # When the host stalls the guest between two CPUs' reads, their windows differ in length, and so do
                # their weights in the socket's mean. A wrong weighting would show in every interval.
                if all(problems) if scope == "sockets" and key in WEIGHTS else any(problems):
                    yield f"{scope} {unit}: {key} {next(filter(None, problems))}"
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
            if problem := difference(key, {key: units.get(n, {}).get(key)}, {} if value is None else {key: value}):
                yield f"pcm-latency {label}{n}: {key} {problem}"

    _, *sections = text.split("L1 Cache Miss Latency(ns) [Adding 5 clocks for L1 Miss]\n")
    if len(sections) != 2 * INTERVALS:
        yield f"pcm-latency printed {len(sections) / 2} intervals, not {INTERVALS}"
    mean_problems = []
    for table, rest in zip(sections[::2], sections[1::2]):
        means, _, memory = rest.partition("DDR read Latency(ns)\n")
        yield from compare("Core", table, cpus, "l1_miss_latency_ns")
        yield from compare("Socket", memory, sockets if "ddr_read_latency_ns" in keys else {}, "ddr_read_latency_ns")
        mean_problems.append(list(compare("Socket", means, sockets, "l1_miss_latency_ns")))
    yield from min(mean_problems, key=len, default=[])  # as for stat's socket means


def check_machine(cli, name, profiles):
    groups = "latency,cache,memory,io" + (",stalls" if profiles else "")
    script = f"""
        {shlex.quote(cli)} stat --count {INTERVALS} --format json --per-channel --metrics {groups} >stat || exit
        {shlex.quote(cli)} pcm-latency -i={INTERVALS} -silent >pcm-latency; echo $? >status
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
