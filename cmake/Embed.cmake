# Writes FILES into OUTPUT as byte arrays, since compilers limit the length of a string literal.
set(index 0)
foreach(file IN LISTS FILES)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    cmake_path(GET file FILENAME name)
    string(APPEND arrays "    static constexpr char bytes${index}[] = {${bytes}};\n")
    string(APPEND entries "        {\"${name}\", {bytes${index}, sizeof bytes${index}}},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/base/embedded_file.h\"
namespace latscope {
std::span<const EmbeddedFile> ${FUNCTION}() {
${arrays}    static constexpr EmbeddedFile files[] = {
${entries}    };
    return files;
}
}
")
