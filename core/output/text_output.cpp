#include "core/output/text_output.h"

#include "core/output/write_error.h"

namespace latscope {
namespace {

Error stdioFailure(std::string_view name) {
    const auto code = lastStdioError();
    return {fmt::format("cannot write {}: {}", name, code.message()), code};
}

} // namespace

Result<void> mayOverwrite(const Path& path, bool force) {
    std::error_code error;
    if (!force && is_regular_file(path, error) && !is_empty(path, error))
        return failure("{} already exists; choose another name, or add --force to replace it", toText(path));
    return {};
}

Result<TextOutput> TextOutput::open(const Path& path, bool force) {
    if (path.empty() || path == "-")
        return TextOutput();
    LATSCOPE_TRY(mayOverwrite(path, force));
    TextOutput output(openForWriting(path));
    if (output.stream_ == nullptr)
        return stdioFailure(toText(path));
    output.owned_.reset(output.stream_);
    output.name_ = toText(path);
    return output;
}

Result<void> TextOutput::write(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size() || std::fflush(stream_) != 0)
        return stdioFailure(name_);
    return {};
}

} // namespace latscope
