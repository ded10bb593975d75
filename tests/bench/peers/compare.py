#!/usr/bin/env python3
"""Runs `latscope-cli bench` side by side with those of its peers that are on PATH, and prints both results.

The peers are lmbench's lat_mem_rd, multichase with its pingpong and multiload, and likwid-bench. Use a quiet machine.
It exits with 1 if a comparison misses its goal.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import time


def run(*command):
    """Returns what the command printed, and the seconds that it took."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True)
    return done.stdout, time.perf_counter() - start


def available(peer):
    if not shutil.which(peer):
        print(f"skipped: {peer} is not on PATH")
    return shutil.which(peer)


class Comparison:
    def __init__(self, cli, rounds):
        self.cli, self.rounds, self.missed = cli, rounds, False

    def ours(self, benchmark, *options):
        out, seconds = run(self.cli, "bench", benchmark, "--format", "json", "--no-keep", *options)
        result = json.loads(out)
        for warning in result.get("warnings", []):
            print(f"  ({benchmark}: {warning})")
        return result, seconds

    def judge(self, what, ours, theirs, least=0.0, most=math.inf):
        """Takes the figures of alternating runs, and judges the median of their ratios."""
        ratio = statistics.median(a / b for a, b in zip(ours, theirs))
        met = least <= ratio <= most
        self.missed |= not met
        ours, theirs = (" ".join(f"{value:.4g}" for value in values) for values in (ours, theirs))
        print(f"{'ok    ' if met else 'MISSED'} {what}: {ours} against {theirs}; ratio {ratio:.3f}, goal {least} to {most}")

    def speed(self):
        if available("lat_mem_rd"):
            ours = statistics.median(self.ours("ladder", "--max-mib", 256)[1] for _ in range(self.rounds))
            self.judge("ladder s, lat_mem_rd", [ours], [run("lat_mem_rd", "-t", 256, 256)[1]], most=0.05)

    def plateaus(self):
        if not available("multichase"):
            return
        figures = {name: ([], []) for name in ("L1", "L3", "DRAM")}
        for _ in range(self.rounds):
            ladder = self.ours("ladder")[0]
            for level in (level for level in ladder["levels"] if level["name"] in figures):
                middle = 2 ** round(math.log2(level["from_bytes"] * level["bytes"]) / 2)
                size = level["bytes"] if level["name"] == "DRAM" else middle
                theirs = run("taskset", "-c", ladder["cpu"], "multichase", "-a", "-H", "-n", 2, "-m", size)[0]
                figures[level["name"]][0].append(level["latency_ns"])
                figures[level["name"]][1].append(float(theirs))
        for name, (ours, theirs) in figures.items():
            self.judge(f"{name} ns, multichase", ours, theirs, 0.9, 1.1)

    def repeats(self):
        ladders = (self.ours("ladder")[0] for _ in range(2 * self.rounds))
        dram = [level["latency_ns"] for ladder in ladders for level in ladder["levels"] if level["name"] == "DRAM"]
        self.judge(f"DRAM ns, most and least of {len(dram)} runs", [max(dram)], [min(dram)], most=1.05)

    def c2c(self):
        if not available("pingpong"):
            return
        pair = ",".join(str(cpu) for cpu in sorted(os.sched_getaffinity(0))[:2])
        ours, theirs = [], []
        for _ in range(2 * self.rounds):
            result, seconds = self.ours("c2c", "--cpus", pair)
            ours.append((result["latency_ns"][0][1], seconds))
            # Compare-and-swap with no pause between tries, as ours is. It counts hand-overs, so it too is one way.
            out, seconds = run("taskset", "-c", pair, "pingpong", "-l", "-r", 0)
            theirs.append((float(out.split()[-1]), seconds))
        (our_ns, our_seconds), (their_ns, their_seconds) = zip(*ours), zip(*theirs)
        self.judge("one-way ns, pingpong", our_ns, their_ns, 0.85, 1.15)
        self.judge("s for a pair, pingpong", our_seconds, their_seconds, most=0.1)

    def load(self):
        threads, mebibytes = len(os.sched_getaffinity(0)), 1024

        def likwid(kernel):
            out = run("likwid-bench", "-t", kernel, "-w", f"N:{mebibytes << 10}kB:{threads}", "-i", 20)[0]
            return float(re.search(r"MByte/s:\s*([\d.]+)", out)[1]) / 1e3

        def multiload(kernel):
            out = run("multiload", "-H", "-n", 2, "-t", threads, "-m", f"{mebibytes // threads}m", "-l", kernel)[0]
            return float(out.splitlines()[-1].split(",")[7]) * 2**20 / 1e9

        # For each kind of traffic, the peers' kernels that have the same share of writes.
        kernels = {"read": [], "mixed": []}
        if available("likwid-bench"):
            with open("/proc/cpuinfo", encoding="utf-8") as cpuinfo:
                flags = cpuinfo.read().split()
            vectors = "_avx512" if "avx512f" in flags else "_avx" if "avx" in flags else ""
            kernels["read"] += [(likwid, "load" + vectors), (likwid, "clload")]
            kernels["mixed"] += [(likwid, "daxpy" + vectors)]
        if available("multiload"):
            kernels["read"] += [(multiload, "stream-sum")]
            kernels["mixed"] += [(multiload, "stream-triad")]
        figures = {traffic: ([], []) for traffic, peers in kernels.items() if peers}
        for _ in range(self.rounds if figures else 0):
            for curve in self.ours("loaded")[0]["curves"]:
                figures[curve["traffic"]][0].append(curve["peak_gbps"])
                figures[curve["traffic"]][1].append(max(peer(kernel) for peer, kernel in kernels[curve["traffic"]]))
        for traffic, (ours, theirs) in figures.items():
            self.judge(f"{traffic} GB/s with {threads} threads, best peer", ours, theirs, least=0.95)

    def whole(self):
        self.judge("bench all s, limit", [self.ours("all")[1] for _ in range(self.rounds)], [10] * self.rounds, most=1)


def main():
    parts = ["speed", "plateaus", "repeats", "c2c", "load", "whole"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the path of latscope-cli")
    parser.add_argument("--only", action="append", choices=parts, help="may be repeated (default: all)")
    parser.add_argument("--rounds", type=int, default=3, help="how often to alternate (default: 3)")
    arguments = parser.parse_args()
    comparison = Comparison(arguments.cli, arguments.rounds)
    for part in arguments.only or parts:
        getattr(comparison, part)()
    return int(comparison.missed)


if __name__ == "__main__":
    sys.exit(main())
