#include "ui/session/live_capture.h"

#include "core/bench/kept_results.h"
#include "core/doctor/diagnose.h"

namespace latscope {

/// Passes everything to the spool, with what the doctor and the benchmarks know about the machine.
class LiveCapture::Sink final : public CaptureSink {
public:
    Sink(LiveCapture& owner, bool local) : owner_(owner), writer_(owner.spool_.sink()), local_(local) {
        if (local)
            evidence_ = gatherEvidence();
    }

    Result<void> onPlan(const Plan& plan) override {
        LATSCOPE_TRY(writer_.onPlan(plan));
        if (const auto kept = local_ ? loadKeptResults(plan.machine) : std::nullopt)
            LATSCOPE_TRY(writer_.attach(benchAttachment, benchResultsToJson(*kept)));
        return evidence_ ? writer_.attach(findingsAttachment, reportToJson(diagnose(plan, *evidence_)))
                         : Result<void>();
    }
    void onRemoteEvidence(std::string_view json) override {
        if (auto evidence = evidenceFromJson(json))
            evidence_ = *std::move(evidence);
    }
    Result<void> onSample(const Sample& sample) override {
        LATSCOPE_TRY(writer_.onSample(sample));
        if (!std::exchange(counting_, true))
            QMetaObject::invokeMethod(&owner_, &LiveCapture::counting, Qt::QueuedConnection);
        return {};
    }
    Result<void> onIdle() override { return writer_.onIdle(); }
    void onNotice(const Notice& notice) override {
        QMetaObject::invokeMethod(
            &owner_, [&owner = owner_, notice] { emit owner.noticed(notice); }, Qt::QueuedConnection);
    }

private:
    LiveCapture& owner_;
    RecordingWriter& writer_;
    bool local_;
    bool counting_ = false;
    std::optional<Evidence> evidence_;
};

LiveCapture::LiveCapture(const CaptureOptions& options, Spool spool)
    : options_(options), spool_(std::move(spool)), capture_(options) {}

LiveCapture::~LiveCapture() {
    if (!isRunning())
        return;
    capture_.stop();
    thread_.join();
}

void LiveCapture::start() {
    if (isRunning())
        return;
    stopped_ = false;
    thread_ = std::thread([this, local = options_.host.empty()] {
        Sink sink(*this, local);
        const auto ran = capture_.run(sink);
        const auto flushed = spool_.sink().flush();
        const auto& outcome = ran ? flushed : ran;
        const auto finish = [this, error = outcome ? std::nullopt : std::optional(outcome.error())] {
            thread_.join();
            emit ended(error);
        };
        QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
    });
    emit started();
}

void LiveCapture::stop() {
    if (!isRunning())
        return;
    stopped_ = true;
    capture_.stop();
}

void LiveCapture::finish() {
    if (isRunning())
        capture_.finish();
}

void LiveCapture::change(const CaptureOptions& options) {
    options_ = options;
    capture_.change(options);
    emit optionsChanged();
    start();
}

} // namespace latscope
