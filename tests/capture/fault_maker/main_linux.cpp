// fault-maker ROUNDS: in each round, forks a child whose three threads each touch 2,048 new pages.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

namespace {

void touchNewPages() {
    const auto page = std::size_t(::getpagesize());
    const std::size_t bytes = 2048 * page;
    auto* memory =
        static_cast<char*>(::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    ::madvise(memory, bytes, MADV_NOHUGEPAGE);
    for (std::size_t offset = 0; offset < bytes; offset += page)
        memory[offset] = 1;
}

} // namespace

int main(int argc, char** argv) {
    for (int rounds = argc > 1 ? std::atoi(argv[1]) : 1; rounds > 0; --rounds) {
        if (::fork() == 0) {
            for (std::thread& thread :
                 std::array{std::thread(touchNewPages), std::thread(touchNewPages), std::thread(touchNewPages)})
                thread.join();
            ::_exit(0);
        }
        ::wait(nullptr);
    }
}
