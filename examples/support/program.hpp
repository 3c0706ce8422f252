// What all programs do alike: common options, help, and one line for whatever goes wrong.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdio>
#include <new>
#include <string>

#include "support/text.hpp"

namespace support {

inline CLI::Validator positive() {
  const auto complaint = [](const std::string& text) {
    return parse_number(text).value_or(0) > 0 ? "" : "'" + text + "' is not a positive number";
  };
  return {complaint, ""};
}

// CLI::Range lets NaN pass.
inline CLI::Validator between(double least, double most) {
  const auto complaint = [=](const std::string& text) {
    const std::optional<double> value = parse_number(text);
    return value && *value >= least && *value <= most
               ? ""
               : concat("'", text, "' is not from ", least, " to ", most);
  };
  return {complaint, ""};
}

inline void add_backend_option(CLI::App& app, std::string& backend,
                               const char* help = "auto takes the GPU if there is one") {
  backend = "auto";
  app.add_option("--backend", backend, help)
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}))
      ->capture_default_str();
}

// The whole of main: define(app, options) declares the options, and run(options) does the work.
template <class Options>
int run_program(const char* name, int argc, const char* const* argv,
                void (*define)(CLI::App&, Options&), void (*run)(const Options&)) noexcept {
  const auto fail = [&](const char* cause, const char* hint) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s%s\n", name, cause, hint);
    return 1;
  };
  try {
    Options options;
    CLI::App app("", name);
    define(app, options);
    try {
      app.parse(argc, argv);
      run(options);
    } catch (const CLI::CallForHelp&) {
      std::fputs(app.help().c_str(), stdout);
    } catch (const CLI::ParseError& error) {
      return fail(on_one_line(error.what()).c_str(), " (see --help)");
    } catch (const std::runtime_error& error) {
      return fail(on_one_line(error.what()).c_str(), "");
    }
    return 0;
  } catch (const std::bad_alloc&) {
    return fail("out of memory", "");
  } catch (const std::exception& error) {
    return fail(error.what(), "");
  }
}

}  // namespace support
