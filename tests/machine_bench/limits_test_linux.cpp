#include "core/bench/host.h"
#include "core/chase/page_buffer.h"
#include "tests/support/test.h"

#include <QTemporaryDir>

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

using namespace latscope;

class BenchLimitsTest : public QObject {
    Q_OBJECT

private slots:
    void theTightestLimitDecides() {
        const QTemporaryDir folder;
        const Path root = folder.path().toStdString();
        const auto write = [&](const char* name, const char* text) {
            create_directories((root / name).parent_path());
            std::ofstream(root / name) << text;
        };
        write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
        QCOMPARE(bench::availableMemory(root), 8'192'000U);

        write("proc/self/cgroup", "4:memory:/old\n0::/slice/job\n");
        write("sys/fs/cgroup/slice/job/memory.max", "max\n");
        write("sys/fs/cgroup/slice/memory.max", "5000000\n");
        write("sys/fs/cgroup/slice/memory.current", "3000000\n");
        write("sys/fs/cgroup/slice/memory.stat", "anon 2000000\ninactive_file 1000000\n");
        QCOMPARE(bench::availableMemory(root), 3'000'000U);

        write("sys/fs/cgroup/slice/job/memory.high", "2500000\n");
        QCOMPARE(bench::availableMemory(root), 2'500'000U);

        write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "1000000\n");
        write("sys/fs/cgroup/memory/old/memory.usage_in_bytes", "1200000\n");
        QCOMPARE(bench::availableMemory(root), 0U);
    }

    void smallPagesAreNotCalledHuge() {
        const auto buffer = PageBuffer::allocate(8 << 20);
        const auto memory = buffer->bytes();
        ::madvise(memory.data(), memory.size(), MADV_NOHUGEPAGE);
        std::memset(memory.data(), 1, memory.size());
        QCOMPARE(bench::pageBytesOf(memory), std::uint64_t(::getpagesize()));
    }
};
LATSCOPE_TEST(BenchLimitsTest);

#include "limits_test_linux.moc"
