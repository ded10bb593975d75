#pragma once

#include <span>
#include <string_view>

namespace latscope {

/// A file of resources/ that latscope_embed() compiled in.
struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

} // namespace latscope
