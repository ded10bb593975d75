#pragma once

// What the terminal and the window both say about results.

#include "core/bench/results.h"

namespace latscope::bench {

/// "32 KiB", "1.25 MiB"
std::string formatSize(std::uint64_t bytes);

/// Half the distance between the quartiles: "±1.2%".
std::string formatSpread(const Estimate& estimate);

/// "P-cores", "E-cores", or the CPU's number where all cores are alike.
std::string titleOf(const LadderCurve& curve);

/// "Node 1", with the kind of memory unless it is ordinary: "Node 2 (HBM)".
std::string titleOf(NodeId node, const Machine& machine);

/// The method, page size and time taken, as sentences.
std::string describeMethod(const Conditions& conditions);

/// The nearest thing that two CPUs have in common.
enum class Kinship : std::uint8_t { Core, L3, Socket, Machine };
Kinship kinshipOf(const Cpu& a, const Cpu& b);
std::string_view titleOf(Kinship kinship);

struct PairClass {
    Kinship kinship = Kinship::Core;
    std::size_t pairs = 0;
    double medianNs = 0, leastNs = 0, mostNs = 0;
};

/// The matrix's CPUs, which `machine` must have.
std::vector<Cpu> cpusOf(const CoreToCore& matrix, const Machine& machine);

/// The measured pairs by kinship, the nearest first.
std::vector<PairClass> classifyPairs(const CoreToCore& matrix, const Machine& machine);

} // namespace latscope::bench
