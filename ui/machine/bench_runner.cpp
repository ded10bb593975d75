#include "ui/machine/bench_runner.h"

#include "core/bench/kept_results.h"
#include "ui/theme/wording.h"

namespace latscope {

void BenchRunner::start() {
    if (!isRunning())
        thread_ = std::jthread([this](const std::stop_token& stop) { runAll(stop); });
}

void BenchRunner::runAll(const std::stop_token& stop) {
    const auto post = [this](auto call) { QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection); };
    const auto complain = [&](const std::string& why) { post([this, text = asSentence(why)] { emit failed(text); }); };
    for (const auto benchmark : allOf<Benchmark>()) {
        if (stop.stop_requested())
            break;
        // In coarse steps, since painting them is load too.
        auto progress = [&, shown = -1](double done) mutable {
            if (const int percent = int(done * 10) * 10; std::exchange(shown, percent) != percent)
                post([this, benchmark, percent] { emit progressed(benchmark, percent); });
        };
        const auto one = measure_(benchmark, {.progress = progress, .stop = stop});
        if (one) {
            if (const auto kept = keepResults(*one); !kept)
                complain("the results are not kept: " + kept.error().message);
            post([this, results = *one] { emit measured(results); });
        } else if (one.error().code != std::errc::operation_canceled) {
            complain(fmt::format("{} failed: {}", titleOf(benchmark), one.error().message));
        }
    }
    post([this] {
        thread_.join();
        emit finished();
    });
}

} // namespace latscope
