// Reads the programs' input files in any Unicode encoding.
#pragma once

#include <cstddef>
#include <string>

namespace support {

// Works like sungpu::read_file, but also reads a file whose byte-order mark names another encoding
// than UTF-8, such as the UTF-16 of Excel and PowerShell. The bytes of a file without a mark are
// kept as they are, even those that are not valid UTF-8.
std::string read_text_file(const std::string& path, std::size_t most_bytes);

}  // namespace support
