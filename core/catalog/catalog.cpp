#include "core/catalog/catalog.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <mutex>

namespace latscope {
namespace {

[[noreturn]] void reject(std::string_view where, std::string_view what) {
    throw std::invalid_argument(fmt::format("{}: {}", where, what));
}

/// A misspelt key would otherwise be silently ignored.
void allowOnly(const Json& object, std::string_view keys, std::string_view where) {
    const auto allowed = split(keys, " ");
    for (const auto& item : object.items())
        if (std::ranges::count(allowed, item.key()) == 0)
            reject(where, "unknown key " + item.key());
}

std::pair<std::uint32_t, std::uint32_t> parseRange(std::string_view text) {
    const auto ends = split(text, "-");
    return {std::uint32_t(parseUnsigned(ends.at(0)).value()), std::uint32_t(parseUnsigned(ends.back()).value())};
}

CatalogEvent parseEvent(const Json& json, std::string_view where) {
    allowOnly(json, "name terms counters fixed type channel alias check", where);
    const auto terms = parseTerms(json.at("terms").get<std::string>());
    if (!terms)
        reject(where, terms.error().message);
    const std::optional<std::uint32_t> none;
    CatalogEvent event{.name = json.at("name"),
                       .terms = *terms,
                       .fixed = json.value("fixed", none),
                       .type = json.value("type", none),
                       .channel = json.value("channel", none),
                       .alias = json.value("alias", ""),
                       .check = json.value("check", EventCheck::Counts)};
    if (json.contains("counters")) {
        event.counters = 0;
        for (const unsigned counter : json.at("counters"))
            event.counters |= 1U << counter;
    }
    return event;
}

/// Reads "a + b - c / d + e": sums above and below one fraction bar.
RecipePart parsePart(std::string_view text, const PmuTable& table) {
    RecipePart part;
    auto* side = &part.numerator;
    bool negative = false;
    for (const auto word : split(text, " ")) {
        if (word == "/")
            side = &part.denominator;
        else if (table.events.contains(word))
            side->push_back({std::string(word), negative});
        else if (word != "+" && word != "-")
            reject(table.id, fmt::format("no event '{}'", word));
        negative = word == "-";
    }
    return part;
}

Recipe parseRecipe(const Json& json, const PmuTable& table) {
    allowOnly(json, "formula parts scale offset clock note", table.id);
    Recipe recipe{.kind = json.at("formula"),
                  .scale = json.value("scale", 1.0),
                  .offset = json.value("offset", 0.0),
                  .clock = json.value("clock", Clock::None),
                  .note = json.value("note", "")};
    for (const Json& part : json.at("parts"))
        recipe.parts.push_back(parsePart(part.get<std::string>(), table));
    return recipe;
}

Metric parseMetric(const std::string& key) {
    return Json(key).get<Metric>();
}

/// Lays a table over the one that it extends. Events and recipes are replaced whole, and absences add up.
void overlay(Json& base, const Json& table) {
    for (const auto& item : table.items()) {
        Json& inherited = base[item.key()];
        if (item.value().is_object())
            inherited.update(item.value());
        else if (item.key() == "absent" && inherited.is_array())
            inherited.insert(inherited.end(), item.value().begin(), item.value().end());
        else
            inherited = item.value();
    }
}

Json parseFile(std::span<const EmbeddedFile> files, const std::string& name) {
    const auto file = std::ranges::find(files, name + ".json", &EmbeddedFile::name);
    if (file == files.end())
        reject(name + ".json", "no such file");
    return Json::parse(file->content);
}

PmuTable parseTable(const Json& json, const std::string& id) {
    allowOnly(json, "extends note caveat vendor pmus scope optional counters smtCounters events recipes absent", id);
    PmuTable table{.id = id,
                   .vendor = json.value("vendor", ""),
                   .caveat = json.value("caveat", ""),
                   .pmus = json.at("pmus"),
                   .scope = json.at("scope"),
                   .optional = json.value("optional", false),
                   .counters = json.at("counters"),
                   .smtCounters = json.value("smtCounters", 0U)};
    for (const auto& event : json.at("events").items())
        if (!event.value().is_null())
            table.events[event.key()] = parseEvent(event.value(), id);
    for (const auto& metric : json.at("recipes").items())
        for (const Json& recipe : metric.value().is_object() ? Json::array({metric.value()}) : metric.value())
            table.recipes[parseMetric(metric.key())].push_back(parseRecipe(recipe, table));
    for (const Json& absent : json.value("absent", Json::array()))
        for (const Metric metric : absent.at("metrics"))
            if (!table.recipes.contains(metric))
                table.absent[metric] = {absent.at("cause"), absent.at("why")};
    return table;
}

Generation parseGeneration(const Json& json) {
    Generation generation{.name = json.at("name"),
                          .vendor = json.at("vendor"),
                          .family = json.value("family", 0U),
                          .tables = json.at("tables")};
    allowOnly(json, "name vendor family models steppings tables", generation.name);
    for (const Json& models : json.at("models"))
        generation.models.push_back(parseRange(models.get<std::string>()));
    if (json.contains("steppings"))
        generation.steppings = parseRange(json.at("steppings").get<std::string>());
    return generation;
}

} // namespace

bool PmuTable::matches(std::string_view pmu) const {
    return std::ranges::any_of(pmus, [&](std::string_view name) {
        if (name.ends_with('*'))
            return pmu.starts_with(name.substr(0, name.size() - 1));
        const auto suffix = pmu.substr(std::min(name.size(), pmu.size()));
        return pmu.starts_with(name) && (suffix.empty() || (suffix[0] == '_' && parseUnsigned(suffix.substr(1))));
    });
}

bool Generation::matches(const CpuModel& cpu) const {
    const auto within = [](std::uint32_t value, const auto& range) {
        return range.first <= value && value <= range.second;
    };
    return cpu.vendor == vendor && cpu.family == family && within(cpu.stepping, steppings) &&
           std::ranges::any_of(models, [&](const auto& range) { return within(cpu.model, range); });
}

class Catalog::Tables {
public:
    explicit Tables(std::span<const EmbeddedFile> files) : files_(files) {}

    const PmuTable& at(const std::string& id) {
        const std::scoped_lock lock(mutex_);
        auto known = tables_.find(id);
        if (known == tables_.end())
            known = tables_.emplace(id, parseTable(flatten(id, 0), id)).first;
        return known->second;
    }

private:
    Json flatten(const std::string& id, int depth) {
        if (depth > 16)
            reject(id, "extends itself");
        const auto slash = id.find('/');
        const auto file = id.substr(0, slash);
        if (!documents_.contains(file))
            documents_[file] = parseFile(files_, file);
        const Json& table = documents_[file].at(id.substr(slash + 1));
        const std::string base = table.value("extends", "");
        Json flat = Json::object();
        if (!base.empty())
            flat = flatten(base.find('/') == std::string::npos ? file + "/" + base : base, depth + 1);
        overlay(flat, table);
        return flat;
    }

    std::span<const EmbeddedFile> files_;
    std::mutex mutex_;
    std::map<std::string, Json> documents_;
    std::map<std::string, PmuTable> tables_;
};

Catalog::Catalog(std::span<const EmbeddedFile> files) : tables_(std::make_shared<Tables>(files)) {
    const Json index = parseFile(files, "generations");
    allowOnly(index, "generations unknownCpu everyCpu", "generations.json");
    for (const Json& generation : index.at("generations"))
        generations_.push_back(parseGeneration(generation));
    index.at("unknownCpu").get_to(unknownCpuTables_);
    index.at("everyCpu").get_to(everyCpuTables_);
}

Result<Catalog> Catalog::parse(std::span<const EmbeddedFile> files) {
    return catchJsonErrors("the event catalogue", [&] {
        Catalog catalog(files);
        std::ignore = catalog.tablesOf(nullptr);
        for (const Generation& generation : catalog.generations_)
            std::ignore = catalog.tablesOf(&generation);
        return catalog;
    });
}

const Result<Catalog>& Catalog::builtIn() {
    static const auto catalog = catchJsonErrors("the event catalogue", [] { return Catalog(catalogFiles()); });
    return catalog;
}

const Generation* Catalog::find(const CpuModel& cpu) const {
    const auto found = std::ranges::find_if(generations_, [&](const Generation& known) { return known.matches(cpu); });
    return found == generations_.end() ? nullptr : &*found;
}

std::vector<const PmuTable*> Catalog::tablesOf(const Generation* generation) const {
    std::vector<const PmuTable*> tables;
    for (const auto* ids : {generation != nullptr ? &generation->tables : &unknownCpuTables_, &everyCpuTables_})
        for (const auto& id : *ids)
            tables.push_back(&tables_->at(id));
    return tables;
}

} // namespace latscope
