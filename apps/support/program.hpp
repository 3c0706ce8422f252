// Provides what all programs share: common options, help, and a one-line message for any error.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <new>
#include <string>

#include "core/text/text.hpp"
#include "support/outputs.hpp"

namespace support {

inline CLI::Validator positive() {
  const auto complaint = [](const std::string& text) {
    return sungpu::parse_number(text).value_or(0) > 0 ? ""
                                                      : "'" + text + "' is not a positive number";
  };
  return {complaint, ""};
}

// Returns a validator that accepts numbers from `least` to `most`. It is used instead of
// CLI::Range, which would accept NaN.
inline CLI::Validator between(double least, double most) {
  const auto complaint = [=](const std::string& text) {
    const std::optional<double> value = sungpu::parse_number(text);
    return value && *value >= least && *value <= most
               ? ""
               : fmt::format("'{}' is not from {:g} to {:g}", text, least, most);
  };
  return {complaint, ""};
}

// CLI11 reads numbers as C does, so it takes 0100 for 64 and 0x10 for 16. This function makes every
// numeric option decimal, by removing leading zeros and refusing other forms. A value that starts
// with a letter is passed unchanged to the option's own validators.
inline void read_numbers_as_decimal(CLI::App& app) {
  const auto respell = [](std::string& text) -> std::string {
    text = std::string(sungpu::trimmed(text));
    const std::size_t start = text.find_first_not_of("+-");
    if (start == std::string::npos || std::isalpha(static_cast<unsigned char>(text[start])) != 0) {
      return "";
    }
    if (!sungpu::parse_number(text)) return "'" + text + "' is not a decimal number";
    const std::size_t digits_end =
        std::min(text.find_first_not_of("0123456789", start), text.size());
    if (digits_end > start) {
      text.erase(start, std::min(text.find_first_not_of('0', start), digits_end - 1) - start);
    }
    return "";
  };
  for (CLI::Option* option : app.get_options()) {
    const std::string type = option->get_type_name();
    for (const char* numeric : {"INT", "UINT", "FLOAT"}) {
      if (type.rfind(numeric, 0) == 0) option->transform(CLI::Validator(respell, ""));
    }
  }
}

inline void add_backend_option(CLI::App& app, std::string& backend,
                               const char* help = "auto takes the GPU if there is one") {
  backend = "auto";
  app.add_option("--backend", backend, help)
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}))
      ->capture_default_str();
}

// Reads the command line and calls run(options). Returns a one-line error message, or an empty
// string on success.
template <class Options, class Run>
std::string attempt_program(const char* name, int argc, const char* const* argv,
                            void (*define)(CLI::App&, Options&), const Run& run) {
  try {
    Options options;
    CLI::App app("", name);
    define(app, options);
    read_numbers_as_decimal(app);
    try {
      app.parse(argc, argv);
      run(options);
    } catch (const CLI::CallForHelp&) {
      std::fputs(app.help().c_str(), stdout);
    } catch (const CLI::ParseError& error) {
      return sungpu::on_one_line(error.what()) + " (see --help)";
    }
    return "";
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return *error.what() != '\0' ? sungpu::on_one_line(error.what()) : "unknown error";
  }
}

// Prints the error message `complaint`, unless it is empty. Returns the exit status: 1 after an
// error, and otherwise 0.
inline int end_program(const char* name, const std::string& complaint) {
  if (complaint.empty()) return 0;
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", name, complaint.c_str());
  return 1;
}

// Serves as the whole of main(): define(app, options) declares the options, and run(options) does
// the work.
template <class Options>
int run_program(const char* name, int argc, const char* const* argv,
                void (*define)(CLI::App&, Options&), void (*run)(const Options&)) noexcept {
  return end_program(name, attempt_program(name, argc, argv, define, run));
}

}  // namespace support
