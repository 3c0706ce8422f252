#include "support/text_file.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/text/text.hpp"

namespace support {

// ICU converts the file piece by piece, so that only one copy of a large file is held in memory.
std::string read_text_file(const std::string& path, std::size_t most_bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  icu::LocalUConverterPointer from;
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  std::string text;
  bool first = true;

  return sungpu::read_file(path, most_bytes, [&](std::string_view bytes) {
    const char* source = bytes.empty() ? "" : bytes.data();
    if (std::exchange(first, false)) {
      const char* encoding = ucnv_detectUnicodeSignature(
          source, static_cast<std::int32_t>(bytes.size()), nullptr, &status);
      if (encoding != nullptr) from.adoptInstead(ucnv_open(encoding, &status));
    }
    if (from.isNull() != 0) return bytes;

    text.resize(U8_MAX_LENGTH * (bytes.size() + pivot.size()));
    char* end = text.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &end, end + text.size(), &source,
                   source + bytes.size(), pivot.data(), &pivot_read, &pivot_written,
                   pivot.data() + pivot.size(), /*reset=*/0,
                   /*flush=*/static_cast<UBool>(bytes.empty()), &status);
    if (U_FAILURE(status) != 0) {
      throw std::runtime_error(fmt::format("cannot decode {}: {}", path, u_errorName(status)));
    }
    return std::string_view(text.data(), end - text.data());
  });
}

}  // namespace support
