// Helpers for reading text files and the numbers in them, shared by all readers.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace sungpu {

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

// Prepares text for a message of one line. Control characters, including line breaks, become
// spaces, and the middle of a very long text is left out.
std::string on_one_line(std::string text);

// Returns the number if the whole text is one finite number, whatever the locale. Fortran's D
// exponent, as in 1.5D-3, is accepted. A number that is too small for a double is rounded to zero.
std::optional<double> parse_number(std::string_view text);

// Returns the shortest text that reads back as the same number. The {fmt} library has no such
// format: it writes 100000 and 0.0001, whereas this function writes 1e+05 and 1e-04.
std::string shortest_numeral(double value);

inline constexpr std::size_t kMebibyte = 1 << 20;

// The most bytes that are read from a pipe. A pipe's length cannot be checked in advance, so
// without this limit an endless pipe would use up all memory.
inline constexpr std::size_t kMostPipedBytes = 256 * kMebibyte;

// Converts the next piece of a file to UTF-8. An empty piece marks the end of the file. The result
// must stay valid until the next call.
using Decoder = std::function<std::string_view(std::string_view)>;

// Returns a file's text. The byte-order mark is removed, every kind of line end becomes '\n', and
// no-break spaces become plain spaces. Without a decoder the file must be UTF-8, and a UTF-16 or
// UTF-32 file is refused with a message that names its encoding. Every error names the file and the
// cause.
std::string read_file(const std::string& path, std::size_t most_bytes = kMostPipedBytes,
                      const Decoder& decode = {});

// Returns what read_file would return if the file `path` held `text`, and refuses what it would
// refuse. The path is only used in messages.
std::string cleaned_text(std::string_view text, const std::string& path, std::size_t most_bytes);

}  // namespace sungpu
