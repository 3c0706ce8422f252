#include "chemistry/kpp/scanner.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "chemistry/kpp/cursor.hpp"
#include "chemistry/kpp/limits.hpp"

namespace sungpu::kinetics::kpp {
namespace {

namespace fs = std::filesystem;

// Returns the section that a command opens. The name is in lower case.
std::optional<Section> section_of(std::string_view command) {
  static const std::map<std::string_view, Section> kSections{{"defvar", Section::define_variable},
                                                             {"defrad", Section::define_variable},
                                                             {"deffix", Section::define_fixed},
                                                             {"setvar", Section::set_variable},
                                                             {"setrad", Section::set_variable},
                                                             {"setfix", Section::set_fixed},
                                                             {"equations", Section::equations},
                                                             {"families", Section::families},
                                                             {"lump", Section::lumps},
                                                             {"atoms", Section::other_list},
                                                             {"check", Section::other_list},
                                                             {"initvalues", Section::other_list},
                                                             {"lookat", Section::other_list},
                                                             {"monitor", Section::other_list},
                                                             {"transport", Section::other_list},
                                                             {"uses", Section::other_list},
                                                             {"checkall", Section::none},
                                                             {"lookatall", Section::none},
                                                             {"transportall", Section::none},
                                                             {"wrfconform", Section::none},
                                                             {"write_atm", Section::none},
                                                             {"write_mat", Section::none},
                                                             {"write_opt", Section::none},
                                                             {"write_spc", Section::none}};
  const auto found = kSections.find(command);
  return found == kSections.end() ? std::nullopt : std::optional(found->second);
}

// Returns whether a command takes one argument and only affects the code that KPP would generate.
bool is_code_option(std::string_view command) {
  static const std::set<std::string_view> kOptions{
      "autoreduce", "declare",    "double",     "driver",     "dummyindex",   "eqntags",
      "function",   "graph",      "hessian",    "initialize", "integrator",   "intfile",
      "jacobian",   "language",   "mex",        "minversion", "reorder",      "returnrates",
      "run",        "sparsedata", "stochastic", "stoicmat",   "uppercasef90", "use",
      "xgrid",      "ygrid",      "zgrid"};
  return kOptions.count(command) != 0;
}

// Returns whether a file is the periodic table that comes with KPP or with WRF-Chem.
bool is_table_of_atoms(const fs::path& file) {
  const std::string name = lowercase(file.filename().string());
  return name == "atoms" || name == "atoms.kpp" || name == "atoms_red";
}

fs::path identity_of(const fs::path& file) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(file, error);
  return error ? file : canonical;
}

// The recursion through includes is bounded by kMostIncludeDepth.
// NOLINTBEGIN(misc-no-recursion)
class Scanner {
 public:
  explicit Scanner(const EntryFile& entry) : entry_(entry), entry_id_(identity_of(entry.path)) {}

  void read(const std::string& path) {
    const fs::path id = identity_of(path);
    const std::string text = id == entry_id_ ? entry_.text : read_file(path, kMostBytes);
    if ((bytes_ += text.size()) > kMostBytes) {
      throw std::runtime_error(fmt::format("{}: the mechanism's files exceed the limit of {} MiB",
                                           path, kMostBytes / kMebibyte));
    }
    if (id == entry_id_) statements_.has_entry_file = true;
    const std::size_t kept_before = kept();
    open_files_.push_back(id);
    for (Cursor cursor(text, path); cursor.skip_blanks();) {
      const Place place = cursor.place();
      if (cursor.take('#')) {
        read_command(cursor, place);
      } else if (!cursor.take(';')) {
        const Statement statement{section_, cursor.take_statement(), place};
        keep_or_skip(statement, cursor.take(';'));
      }
    }
    open_files_.pop_back();
    if (kept() != kept_before) files_with_statements_.insert(id);
  }

  Statements release() { return std::move(statements_); }

 private:
  std::size_t kept() const {
    return statements_.species.size() + statements_.equations.size() + statements_.families.size();
  }

  void read_command(Cursor& cursor, const Place& place) {
    cursor.skip_blanks();
    const std::string_view spelling = cursor.take_word();
    const std::string command = lowercase(spelling);
    if (command == "include" || command == "model") {
      const std::string name = cursor.take_argument();
      if (name.empty()) place.fail("#{} lacks the name of a file", spelling);
      include(command == "model" ? name + ".def" : name, place);
      return;
    }
    section_ = Section::after_option;
    if (const std::optional<Section> section = section_of(command)) {
      section_ = *section;
    } else if (command == "inline") {
      cursor.skip_inline_code();
      section_ = Section::none;
    } else if (command == "flux") {
      if (!equal_ignoring_case(cursor.take_argument(), "off")) {
        place.fail("#FLUX is only supported as OFF; #FAMILIES can count production and loss");
      }
    } else if (is_code_option(command)) {
      cursor.take_argument();
    } else if (command == "endinline") {
      place.fail("#ENDINLINE has no #INLINE");
    } else {
      place.fail("unknown command '#{}'; comments are in braces or follow //", spelling);
    }
  }

  // KPP looks in its working folder, for which the entry file's folder stands here.
  std::optional<fs::path> find_file(const std::string& name, const Place& place) const {
    std::vector<fs::path> folders{fs::path(entry_.path).parent_path(),
                                  fs::path(*place.path).parent_path()};
    const char* home = std::getenv("KPP_HOME");
    if (home != nullptr && *home != '\0') folders.push_back(fs::path(home) / "models");
    for (const fs::path& folder : folders) {
      const fs::path file = folder / name;
      std::error_code error;
      if (fs::is_regular_file(file, error) || identity_of(file) == entry_id_) return file;
    }
    return std::nullopt;
  }

  void include(const std::string& name, const Place& place) {
    if (++includes_ > kMostIncludes) {
      place.fail("the mechanism exceeds the limit of {} includes", kMostIncludes);
    }
    if (open_files_.size() > kMostIncludeDepth) {
      place.fail("includes exceed the limit of {} levels", kMostIncludeDepth);
    }
    const std::optional<fs::path> file = find_file(name, place);
    if (!file && is_table_of_atoms(name)) return;
    if (!file) place.fail("cannot find the file '{}' in this folder or in $KPP_HOME/models", name);
    const fs::path id = identity_of(*file);
    if (std::find(open_files_.begin(), open_files_.end(), id) != open_files_.end()) {
      place.fail("the file '{}' includes itself, directly or through others", name);
    }
    // Equal equations are allowed, so nothing else would notice a file of them that is read twice.
    if (files_with_statements_.count(id) != 0) place.fail("the file '{}' is included twice", name);
    read(file->string());
  }

  template <class Item>
  static void keep(std::vector<Item>& list, const Item& item, std::size_t most, const char* what) {
    if (list.size() == most)
      item.place.fail("the mechanism exceeds the limit of {} {}", most, what);
    list.push_back(item);
  }

  // Skipped text is checked just enough that a misplaced equation is not lost in it.
  void keep_or_skip(const Statement& statement, bool has_semicolon) {
    const auto& [section, text, place] = statement;
    const auto has = [&](char c) { return statement.text.find(c) != std::string::npos; };
    if (section == Section::none || section == Section::after_option) {
      const bool is_prose = section == Section::none && !has_semicolon && !has('=');
      if (!is_prose) place.fail("'{}' is outside of any section", text);
    } else if (section == Section::lumps || section == Section::other_list) {
      if (has(section == Section::lumps ? '=' : ':')) {
        place.fail("'{}' is not in an #EQUATIONS or #FAMILIES section", text);
      }
    } else if (!has_semicolon) {
      place.fail("'{}' does not end in a semicolon", text);
    } else if (section == Section::equations) {
      keep(statements_.equations, statement, kMostEquations, "equations");
    } else if (section == Section::families) {
      keep(statements_.families, {statement, statements_.equations.size()}, kMostFamilies,
           "families");
    } else {
      keep(statements_.species, statement, kMostSpeciesStatements, "statements about species");
    }
  }

  const EntryFile& entry_;
  fs::path entry_id_;
  Statements statements_;
  Section section_ = Section::none;  // It carries on into an included file and out of it.
  std::vector<fs::path> open_files_;
  std::set<fs::path> files_with_statements_;
  std::size_t bytes_ = 0;
  std::size_t includes_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Statements scan_files(const std::vector<std::string>& paths, const EntryFile& entry) {
  Scanner scanner(entry);
  for (const std::string& path : paths) scanner.read(path);
  return scanner.release();
}

}  // namespace sungpu::kinetics::kpp
