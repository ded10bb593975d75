#pragma once

#include "core/base/files.h"
#include "core/base/result.h"

#include <cstdio>
#include <memory>

namespace latscope {

struct TerminalSize {
    std::size_t columns = 80;
    std::size_t rows = 24;
};

/// Nothing if the stream is not a terminal that can move its cursor.
std::optional<TerminalSize> terminalSize(std::FILE* stream);

/// Opens a file for writing bytes as they are, and keeps it from child processes.
std::FILE* openForWriting(const Path& path);

/// Refuses a file that has something in it, unless `force` is set.
Result<void> mayOverwrite(const Path& path, bool force);

/// A standard stream or a file, whose write errors are values.
class TextOutput {
public:
    explicit TextOutput(std::FILE* standardStream = stdout) : stream_(standardStream) {}

    /// Standard output for an empty path or "-".
    static Result<TextOutput> open(const Path& path, bool force);

    /// Writes and flushes. A reader that has gone gives std::errc::broken_pipe.
    Result<void> write(std::string_view text);

    [[nodiscard]] std::optional<TerminalSize> terminal() const { return terminalSize(stream_); }

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::FILE* stream_;
    std::unique_ptr<std::FILE, Closer> owned_;
    std::string name_ = "the output";
};

} // namespace latscope
