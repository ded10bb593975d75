#pragma once

// The x86 instructions that compilers spell differently.

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#include <x86intrin.h>
#endif

#include <array>
#include <cstring>
#include <string>

namespace latscope {

struct CpuidLeaf {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;

    explicit CpuidLeaf(unsigned leaf) {
#ifdef _MSC_VER
        std::array<int, 4> registers{};
        __cpuidex(registers.data(), int(leaf), 0);
        std::memcpy(this, registers.data(), sizeof registers);
#else
        __cpuid_count(leaf, 0, eax, ebx, ecx, edx);
#endif
    }
};

/// The text in three registers, up to its first NUL.
inline std::string spelledBy(const std::array<unsigned, 3>& registers) {
    std::array<char, sizeof registers + 1> text{};
    std::memcpy(text.data(), registers.data(), sizeof registers);
    return text.data();
}

/// Of the integer vectors that this machine runs, and that the compiler can use in a single function.
inline unsigned widestVectorBits() {
#ifdef _MSC_VER
    return 128;
#else
    return __builtin_cpu_supports("avx512f") ? 512 : __builtin_cpu_supports("avx2") ? 256 : 128;
#endif
}

inline bool hasHypervisorBit() {
    return (CpuidLeaf(1).ecx >> 31) != 0;
}

} // namespace latscope
