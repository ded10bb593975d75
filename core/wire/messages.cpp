#include "core/wire/messages.h"

#include "core/wire/bytes.h"

namespace latscope {
namespace {

constexpr std::uint8_t perChannelFlag = 1;
constexpr std::uint8_t fromExecFlag = 2;

} // namespace

std::string encodeRequest(const Request& request) {
    std::uint8_t groups = 0;
    for (const auto group : allOf<MetricGroup>())
        groups |= request.groups.contains(group) ? 1 << raw(group) : 0;
    const std::uint8_t flags = (request.perChannel ? perChannelFlag : 0) | (request.fromExec ? fromExecFlag : 0);

    std::string bitmap(request.cpus.empty() ? 0 : raw(*request.cpus.rbegin()) / 8 + 1, '\0');
    for (const CpuId cpu : request.cpus)
        bitmap[raw(cpu) / 8] |= char(1 << raw(cpu) % 8);

    std::string payload;
    appendBytes(payload, groups, flags, request.interval.count(), request.process.value_or(ProcessId{}));
    return payload + bitmap;
}

Result<Request> decodeRequest(std::string_view payload) {
    std::uint8_t groups = 0;
    std::uint8_t flags = 0;
    std::int64_t interval = 0;
    std::int32_t process = 0;
    if (!takeBytes(payload, groups, flags, interval, process) || payload.size() > maxCpus / 8)
        return failure("the request has the wrong size");

    Request request{.groups = {},
                    .interval = Duration(interval),
                    .perChannel = (flags & perChannelFlag) != 0,
                    .process = process > 0 ? std::optional(ProcessId(process)) : std::nullopt,
                    .fromExec = (flags & fromExecFlag) != 0};
    if (groups >> allOf<MetricGroup>().size() != 0 || (flags & ~(perChannelFlag | fromExecFlag)) != 0 || process < 0 ||
        request.interval < shortestInterval || request.interval > longestInterval)
        return failure("the request has a field out of range");
    for (const auto group : allOf<MetricGroup>())
        if ((groups >> raw(group) & 1) != 0)
            request.groups.insert(group);
    if (request.groups.contains(MetricGroup::Probe) && request.groups != MetricGroups{MetricGroup::Probe})
        return failure("the probe needs a helper of its own");
    for (std::size_t cpu = 0; cpu < 8 * payload.size(); ++cpu)
        if ((std::uint8_t(payload[cpu / 8]) >> cpu % 8 & 1) != 0)
            request.cpus.insert(request.cpus.end(), CpuId(cpu));
    return request;
}

void encodeSample(const SampleMessage& message, std::string& payload) {
    const Sample& sample = message.sample;
    payload.clear();
    appendBytes(payload, sample.tick, sample.time.count(), sample.wall.time_since_epoch().count(),
                message.cpuTime.count());
    payload.append(reinterpret_cast<const char*>(sample.words.data()), sample.words.size() * sizeof(std::uint64_t));
}

Result<SampleMessage> decodeSample(std::string_view payload, std::size_t words) {
    // Bounds that leave room to add and subtract: a century of uptime, and the year 9999.
    constexpr std::uint64_t latestTime = std::uint64_t{1} << 61;
    constexpr std::uint64_t latestWall = 253'402'300'799'999;
    std::uint64_t tick = 0, time = 0, wall = 0, cpuTime = 0;
    if (!takeBytes(payload, tick, time, wall, cpuTime) || payload.size() != words * sizeof(std::uint64_t))
        return failure("it sent a sample that does not fit its plan");
    if (std::max({tick, time, cpuTime}) > latestTime || wall > latestWall)
        return failure("it sent a sample with an impossible time");

    SampleMessage message{{.tick = tick, .time = Duration(time), .wall = WallTime(std::chrono::milliseconds(wall))},
                          Duration(cpuTime)};
    message.sample.words.resize(words);
    std::ranges::copy(payload, reinterpret_cast<char*>(message.sample.words.data()));
    return message;
}

} // namespace latscope
