#include "chemistry/kpp/companions.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

namespace sungpu::kinetics::kpp {
namespace {

// Returns the file that differs from `path` only in its extension, which is given in lower case and
// is also tried in upper case.
std::optional<std::string> sibling(std::filesystem::path path, std::string extension) {
  std::error_code error;
  if (std::filesystem::is_regular_file(path.replace_extension(extension), error)) return path;
  for (char& c : extension) c = static_cast<char>(c - 'a' + 'A');
  if (std::filesystem::is_regular_file(path.replace_extension(extension), error)) return path;
  return std::nullopt;
}

bool declares_species(const Statements& statements) {
  return std::any_of(statements.species.begin(), statements.species.end(), [](const Statement& s) {
    return s.section == Section::define_variable || s.section == Section::define_fixed;
  });
}

}  // namespace

Statements scan_with_companion(const EntryFile& entry) {
  Statements statements = scan_files({entry.path}, entry);
  const std::string extension = lowercase(std::filesystem::path(entry.path).extension().string());
  const bool lacks_species = extension == ".eqn" && !declares_species(statements);
  const bool lacks_equations = extension == ".spc" && statements.equations.empty();
  if (!lacks_species && !lacks_equations) return statements;
  const std::optional<std::string> companion = sibling(entry.path, lacks_species ? "spc" : "eqn");
  if (!companion) return statements;

  if (lacks_species) {
    statements = scan_files({*companion, entry.path}, entry);
  } else {
    statements = scan_files({*companion}, entry);
    if (!statements.has_entry_file) statements = scan_files({entry.path, *companion}, entry);
  }

  for (const char* main_extension : {"kpp", "def"}) {
    const std::optional<std::string> main_file = sibling(entry.path, main_extension);
    if (!main_file) continue;
    const Statements whole = scan_files({*main_file}, entry);
    if (whole.species == statements.species && whole.equations == statements.equations &&
        whole.families == statements.families) {
      continue;
    }
    throw std::runtime_error(fmt::format(
        "{} is only a part of a mechanism, and {} differs from this file together with {}; open "
        "the .{} file instead",
        entry.path, *main_file, *companion, main_extension));
  }
  return statements;
}

}  // namespace sungpu::kinetics::kpp
