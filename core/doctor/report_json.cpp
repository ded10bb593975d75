#include "core/base/json.h"
#include "core/doctor/report.h"

#include <cmath>

namespace latscope {
namespace {

Json adviceId(const Advice* advice) {
    return advice != nullptr ? Json(advice->id) : Json();
}

Json remedyText(const Advice* advice) {
    return advice != nullptr ? Json(advice->inFull()) : Json();
}

Json machineJson(const Report& report) {
    const Machine& machine = report.machine;
    Json nodes = Json::array();
    for (const MemoryNode& node : machine.nodes)
        nodes.push_back(node.id);
    const Container container = report.platform.container;
    return {{"cpu", machine.model.name},
            {"generation", report.generation.empty() ? Json() : Json(report.generation)},
            {"kernel", machine.kernel},
            {"hypervisor", report.platform.hypervisor},
            {"cloud", report.platform.cloud},
            {"instance_type", report.platform.instanceType},
            {"container", container == Container::None ? Json() : Json(container)},
            {"online_cpus", machine.online()},
            {"offline_cpus", machine.offline},
            {"sockets", machine.sockets().size()},
            {"cores", machine.coreCount()},
            {"numa_nodes", nodes}};
}

Json verificationJson(const Verification& verification) {
    Json chases = Json::array();
    for (const VerifiedChase& chase : verification.chases) {
        Json checks = Json::array();
        for (const Check& check : chase.checks)
            checks.push_back({{"metric", check.metric},
                              {"expected", check.expected},
                              {"counted", check.counted},
                              {"result", check.agreement}});
        chases.push_back({{"level", chase.level},
                          {"bytes", chase.bytes},
                          {"timed_ns", chase.timedNanoseconds},
                          {"disturbed", chase.disturbed},
                          {"checks", checks}});
    }
    return {{"cpu", verification.cpu},
            {"result", verification.overall()},
            {"verdict", verification.verdict()},
            {"why_uncounted", verification.whyUncounted.empty() ? Json() : Json(verification.whyUncounted)},
            {"chases", chases}};
}

/// Nothing for a member that is null or left out.
template <class T>
std::optional<T> memberOf(const Json& object, const char* key) {
    return object.contains(key) ? object.at(key).get<std::optional<T>>() : std::nullopt;
}

std::string textOf(const Json& object, const char* key) {
    return memberOf<std::string>(object, key).value_or("");
}

const Json::array_t& itemsOf(const Json& list) {
    return list.get_ref<const Json::array_t&>();
}

double modestFigure(const Json& number) {
    const auto value = number.get<double>();
    if (std::abs(value) > 1e12)
        throw std::invalid_argument("a verified figure is out of range");
    return value;
}

Verification readVerification(const Json& json) {
    Verification verification{.cpu = json.at("cpu").get<CpuId>(), .whyUncounted = textOf(json, "why_uncounted")};
    for (const Json& chase : itemsOf(json.at("chases"))) {
        verification.chases.push_back({chase.at("level").get<CacheLevel>(), chase.at("bytes").get<std::uint64_t>(),
                                       modestFigure(chase.at("timed_ns")), chase.at("disturbed").get<bool>()});
        for (const Json& check : itemsOf(chase.at("checks")))
            verification.chases.back().checks.push_back(
                {check.at("metric").get<Metric>(), modestFigure(check.at("expected")),
                 check.at("counted").is_null() ? std::nullopt : std::optional(modestFigure(check.at("counted"))),
                 check.at("result").get<Agreement>()});
    }
    return verification;
}

Platform readPlatformOf(const Json& machine) {
    Platform platform{.cloud = fromName<Cloud>(textOf(machine, "cloud")),
                      .instanceType = memberOf<std::string>(machine, "instance_type"),
                      .container = fromName<Container>(textOf(machine, "container")).value_or(Container::None)};
    if (const auto hypervisor = memberOf<std::string>(machine, "hypervisor"))
        platform.hypervisor = fromName<Hypervisor>(*hypervisor).value_or(Hypervisor::Unknown);
    return platform;
}

Report readReport(const Json& json) {
    const Json& machine = json.at("machine");
    Report report{.version = textOf(json, "latscope"),
                  .machine = {.model = {.name = textOf(machine, "cpu")}, .kernel = textOf(machine, "kernel")},
                  .generation = textOf(machine, "generation"),
                  .platform = readPlatformOf(machine)};
    if (auto topology = memberOf<Machine>(json, "topology"))
        report.machine = std::move(*topology);

    const AdviceBook& book = AdviceBook::builtIn();
    for (const auto capability : allOf<Capability>()) {
        const auto entry = json.at("capabilities").find(nameOf(capability));
        if (entry == json.at("capabilities").end())
            continue;
        report.findings.push_back(
            {capability, entry->at("available").get<std::optional<bool>>(),
             memberOf<bool>(*entry, "expected").value_or(false), fromName<Cause>(textOf(*entry, "cause")),
             memberOf<std::vector<std::string>>(*entry, "evidence").value_or(std::vector<std::string>()),
             book.find(textOf(*entry, "advice"))});
    }
    if (report.findings.empty())
        throw std::invalid_argument("it lists no capability");
    if (json.contains("notes"))
        for (const Json& note : itemsOf(json.at("notes")))
            report.notes.push_back({note.at("text").get<std::string>(), book.find(textOf(note, "advice"))});
    if (json.contains("verification"))
        report.verification = readVerification(json.at("verification"));
    sanitize(report);
    return report;
}

} // namespace

std::string reportToJson(const Report& report) {
    Json json{{"latscope", report.version},
              {"verdict", report.verdict()},
              {"machine", machineJson(report)},
              {"capabilities", Json::object()},
              {"notes", Json::array()}};
    for (const Finding& finding : report.findings)
        json["capabilities"][nameOf(finding.capability)] = {
            {"available", finding.available},    {"expected", finding.expected},
            {"status", finding.status()},        {"cause", finding.cause},
            {"evidence", finding.evidence},      {"remedy", remedyText(finding.advice)},
            {"advice", adviceId(finding.advice)}};
    for (const Note& note : report.notes)
        json["notes"].push_back(
            {{"text", note.text}, {"remedy", remedyText(note.advice)}, {"advice", adviceId(note.advice)}});
    if (!report.machine.cpus.empty())
        json["topology"] = report.machine;
    if (report.verification)
        json["verification"] = verificationJson(*report.verification);
    return dumpJson(json) + '\n';
}

Result<Report> reportFromJson(std::string_view text) {
    if (text.size() > maxReportBytes)
        return failure("the report is past the limit of {} MiB", maxReportBytes >> 20);
    return catchJsonErrors("the report", [&] { return readReport(parseJson(text)); });
}

} // namespace latscope
