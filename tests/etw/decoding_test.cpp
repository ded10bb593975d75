#include "core/etw/ledger.h"
#include "core/etw/profile_source.h"
#include "tests/etw/raw_record.h"
#include "tests/support/test.h"

#include <random>

namespace latscope::test {
namespace {

using etw::Ticks;

auto decoded(const RawRecord& record, std::size_t sources) {
    return record.deliverTo([=](const void* bytes) { return etw::decodeRecord(bytes, sources); });
}

void feed(etw::Ledger& ledger, const RawRecord& record) {
    record.deliverTo([&](const void* bytes) { ledger.take(bytes); });
}

/// PROFILE_SOURCE_INFO: the next record's offset, the id, 16 more bytes and the name.
void appendSource(std::vector<std::byte>& bytes, std::uint32_t id, std::u16string_view name, bool last) {
    const std::size_t start = bytes.size();
    const auto size = std::uint32_t((24 + 2 * (name.size() + 1) + 7) / 8 * 8);
    bytes.resize(start + size);
    RawRecord::put(&bytes[start], last ? 0 : size);
    RawRecord::put(&bytes[start + 4], id);
    std::memcpy(&bytes[start + 24], name.data(), 2 * name.size());
}

} // namespace

class DecodingTest : public QObject {
    Q_OBJECT

private slots:
    void aSwitchGivesItsCpuTimeAndTotals() {
        const RawRecord record{.processor = 300, .time = 1LL << 40, .totals = {7, 1ULL << 50}, .stackFirst = true};
        const etw::SwitchRecord expected{300, Ticks(1LL << 40), {7, 1ULL << 50}};
        QVERIFY(std::get<etw::SwitchRecord>(decoded(record, 2)) == expected);
    }

    void anOldHeaderHasAlignmentInItsHighByte() {
        const RawRecord record{.flags = 0x0001, .processor = 0x0805, .totals = {1}};
        QCOMPARE(std::get<etw::SwitchRecord>(decoded(record, 1)).processor, 5U);
    }

    void otherRecordsArePassedOver() {
        GuidBytes another = threadProvider;
        another[0] = 0xd0; // the process events'
        for (const RawRecord& record :
             {RawRecord{.opcode = 1, .totals = {1, 2}}, RawRecord{.provider = another, .totals = {1, 2}}, RawRecord{},
              RawRecord{.totals = {1}}, RawRecord{.totals = {1, 2, 3}}})
            QVERIFY(std::holds_alternative<std::monostate>(decoded(record, 2)));
    }

    void everyKindOfLossIsNoticed() {
        for (const int opcode : {32, 33, 34}) {
            etw::Ledger ledger({true}, 1, 1000);
            QVERIFY(!ledger.sawLoss());
            feed(ledger, {.provider = lossProvider, .opcode = std::uint8_t(opcode)});
            QVERIFY(ledger.sawLoss());
        }
    }

    void anAccountEndsAtTheFirstSwitchPastTheMark() {
        etw::Ledger ledger({true, true, false}, 1, 1000);
        ledger.mark(Ticks(100));
        for (const auto& [time, total] : {std::pair{10, 5000}, {90, 5080}, {101, 5091}, {150, 9000}})
            feed(ledger, {.time = time, .totals = {std::uint64_t(total)}});
        feed(ledger, {.processor = 9, .time = 120, .totals = {1}});
        QVERIFY(!ledger.awaitSwitches({}));
        feed(ledger, {.processor = 1, .time = 100, .totals = {1}});
        QVERIFY(ledger.awaitSwitches({}));
        QVERIFY(ledger.settle().front() == (etw::Account{91ms, 91ms, {91}}));
    }

    void aTotalThatFellLeavesThatTimeUncounted() {
        etw::Ledger ledger({true}, 2, 1000);
        feed(ledger, {.time = 0, .totals = {100, 100}});
        feed(ledger, {.time = 10, .totals = {110, 120}});
        feed(ledger, {.time = 30, .totals = {500, 3}});
        feed(ledger, {.time = 35, .totals = {505, 13}});
        QVERIFY(ledger.settle().front() == (etw::Account{35ms, 15ms, {15, 30}}));
    }

    void lostRecordsTakeNoCountsWithThem() {
        std::mt19937_64 random(9);
        for (int round = 0; round < 50; ++round) {
            etw::Ledger ledger({true}, 1, 3'579'545);
            RawRecord record{.time = 1LL << 50, .totals = {random() >> 8}};
            const auto first = record.totals[0];
            feed(ledger, record);
            for (int i = 0; i < 200; ++i) {
                record.time += 3'579'545;
                record.totals[0] += random() % 1'000'000;
                feed(ledger,
                     i == 199 || random() % 3 != 0 ? record : RawRecord{.provider = lossProvider, .opcode = 33});
            }
            QVERIFY(ledger.settle().front() == (etw::Account{200s, 200s, {record.totals[0] - first}}));
        }
    }

    void theSourceListIsAChain() {
        std::vector<std::byte> bytes;
        appendSource(bytes, 0, u"Timer", false);
        appendSource(bytes, 190, u"Caf\u00e9\n", false);
        appendSource(bytes, 29, u"LLCMisses", true);
        const auto sources = etw::decodeProfileSources(bytes);
        VERIFY_OK(sources);
        using Id = etw::SourceId;
        QVERIFY(*sources ==
                (std::vector<etw::ProfileSource>{{Id(0), "Timer"}, {Id(190), "Caf??"}, {Id(29), "LLCMisses"}}));
        QVERIFY((etw::SourceList{.sources = *sources}.find("llcmisses") != nullptr));

        VERIFY_ERROR(etw::decodeProfileSources(std::span(bytes).first(bytes.size() - 6)), "source 29 runs past");
        VERIFY_ERROR(etw::decodeProfileSources(std::span(bytes).first(50)), "cut short");
        for (const std::uint32_t offset : {8U, 1U << 31}) {
            RawRecord::put(bytes.data(), offset);
            VERIFY_ERROR(etw::decodeProfileSources(bytes), "source 0 runs past");
        }
    }
};

LATSCOPE_TEST(DecodingTest);

} // namespace latscope::test

#include "decoding_test.moc"
