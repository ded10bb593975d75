// Times what a helper pays for the catalogue at start. It is parsed once a process, so each run gives one cold figure.

#include "core/catalog/catalog.h"

int main(int argc, char** argv) {
    using namespace latscope;
    const std::string_view name = argc > 1 ? argv[1] : "Granite Rapids";

    const auto start = std::chrono::steady_clock::now();
    const auto& generations = Catalog::builtIn()->generations();
    const auto generation = std::ranges::find(generations, name, &Generation::name);
    if (generation == generations.end()) {
        fmt::print(stderr, "usage: bench-catalog [GENERATION], with a name from docs/support.md\n");
        return 2;
    }
    const auto tables = Catalog::builtIn()->tablesOf(&*generation);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    fmt::print("{}: {} tables in {:.2f} ms\n", name, tables.size(), taken.count());
}
