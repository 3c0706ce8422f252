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

// Returns the shortest text that reads back as the same number. {fmt} has no format for this: it
// writes 100000 and 0.0001 where this gives 1e+05 and 1e-04.
std::string shortest_numeral(double value);

inline constexpr std::size_t kMebibyte = 1 << 20;

// The length of a pipe is known only once it has been read. This limit stops an endless one early.
inline constexpr std::size_t kMostPipedBytes = 256 * kMebibyte;

// Converts the next piece of a file to UTF-8. An empty piece marks the end of the file. The result
// must stay valid until the next call.
using Decoder = std::function<std::string_view(std::string_view)>;

// Returns a file's text with the byte-order mark removed, '\n' for every kind of line end, and
// plain spaces for no-break ones. Without a decoder the file must be UTF-8, and UTF-16 and UTF-32
// are refused by name. An error names the file and the cause.
std::string read_file(const std::string& path, std::size_t most_bytes = kMostPipedBytes,
                      const Decoder& decode = {});

}  // namespace sungpu
