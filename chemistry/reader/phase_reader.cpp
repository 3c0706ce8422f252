// Reads a phase, and the sections of species and reactions that it names.
#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/data_path.hpp"
#include "chemistry/reader/duplicates.hpp"
#include "chemistry/reader/equation.hpp"
#include "chemistry/reader/rate_multipliers.hpp"
#include "chemistry/reader/reaction_reader.hpp"
#include "chemistry/reader/species_reader.hpp"

namespace sungpu::kinetics {
namespace {

bool is_ideal_gas(const Node& phase) {
  const Node thermo = phase["thermo"];
  return thermo.is("ideal-gas") || thermo.is("IdealGas");
}

// Returns words for a message that say what kind of chemistry a thermo or kinetics model is for.
const char* kind_of_chemistry(const Node& model) {
  if (model.is("plasma")) return " (plasma chemistry)";
  for (const char* name :
       {"ideal-surface", "coverage-dependent-surface", "surface", "interface", "edge"}) {
    if (model.is(name)) return " (surface chemistry)";
  }
  return "";
}

Node choose_phase(const Node& root, const std::string& name) {
  const std::vector<Node> phases = root["phases"].items();
  std::string usable;
  for (const Node& phase : phases) {
    if (is_ideal_gas(phase)) usable += (usable.empty() ? "" : ", ") + phase["name"].text();
  }
  const std::string hint = usable.empty() ? "; the file has no ideal-gas phase"
                                          : "; name one of its ideal-gas phases: " + usable;
  for (const Node& phase : phases) {
    if (!name.empty() && phase["name"].text() != name) continue;
    if (is_ideal_gas(phase)) return phase;
    phase["thermo"].fail("the thermo model '{}' of phase {} is not supported{}{}",
                         phase["thermo"].text(), phase["name"].text(),
                         kind_of_chemistry(phase["thermo"]), hint);
  }
  root["phases"].fail("there is no phase '{}'{}", name, hint);
}

// Throws if a phase's list names too many sections. Each section may be in a file of its own, so
// this also limits the number of files.
void check_section_count(const Node& list) {
  constexpr std::size_t kMostSections = 1000;
  std::size_t count = 0;
  for (const Node& item : list.items()) count += item.is_map() ? item.fields().size() : 1;
  if (count > kMostSections) list.fail("the list exceeds the limit of {} sections", kMostSections);
}

class PhaseReader {
 public:
  PhaseReader(const std::string& path, const std::string& name,
              std::optional<std::string_view> text)
      : root_(Node::load(documents_, path, text)), phase_(choose_phase(root_, name)) {}

  Mechanism read() {
    mechanism_.phase = phase_["name"].text();
    mechanism_.files = {root_.path()};
    read_declared_elements();
    read_all_species();
    read_all_reactions();
    check_duplicates(reactions_, phase_, static_cast<int>(mechanism_.species.size()));
    for (const ListedReaction& listed : reactions_) {
      mechanism_.reactions.push_back(listed.finished());
    }
    apply_rate_multipliers(phase_, mechanism_.reactions);
    return mechanism_;
  }

 private:
  // A section is a top-level list of elements, species or reactions in a file. This struct holds
  // its items, and the units that apply to them.
  struct Section {
    std::vector<Node> entries;
    Units units;
    const YamlValue* list = nullptr;
    bool was_read = false;                            // whether all entries have been read once
    std::multimap<std::string, const Node*> by_name;  // filled by find_entry()
  };

  // Returns all items of a section. Every call after the first counts towards the limit on repeated
  // input (see Documents::repeat).
  const std::vector<Node>& all_entries(Section& section) {
    if (std::exchange(section.was_read, true)) documents_.repeat(*section.list, root_.path());
    return section.entries;
  }

  // Returns the entry whose field `key` is `name`, if there is one. `kind` is for messages.
  static std::optional<Node> find_entry(Section& section, const char* key, const Node& name,
                                        const char* kind) {
    auto& by_name = section.by_name;
    if (by_name.empty()) {
      for (const Node& entry : section.entries) by_name.emplace(entry[key].text(), &entry);
    }
    const auto found = by_name.find(name.text());
    if (found == by_name.end()) return std::nullopt;
    if (by_name.count(name.text()) > 1) {
      name.fail("the {} '{}' is defined more than once", kind, name.text());
    }
    return *found->second;
  }

  Node open_file(const std::string& name, const Node& where) {
    // The main file may be text in memory, which the search would not find.
    if (name == std::filesystem::path(root_.path()).filename()) return root_;
    const std::optional<std::string> path = search_data_path(name, root_.path());
    if (!path) {
      where.fail(
          "the file {} is not beside this one, in the current folder or in a folder of "
          "CANTERA_DATA",
          name);
    }
    const Node file = Node::load(documents_, *path);
    std::vector<std::string>& files = mechanism_.files;
    if (std::find(files.begin(), files.end(), file.path()) == files.end())
      files.push_back(file.path());
    return file;
  }

  // Returns the section called `name`. That is either a section of the main file, or
  // "other.yaml/section" for a section of a file on the data path.
  Section& open(const std::string& name, const Node& where) {
    const std::size_t slash = name.rfind('/');
    const Node file = slash == std::string::npos ? root_ : open_file(name.substr(0, slash), where);
    const std::string key = name.substr(slash + 1);
    const std::optional<Node> exact = file.find(key, Node::Match::exact);
    const std::optional<Node> list = exact ? exact : file.find(key);
    if (!list) where.fail("there is no section '{}'", name);

    Section& section = sections_[&list->value()];
    if (section.list != nullptr) return section;
    section.list = &list->value();
    section.units = Units().within(file);
    for (const Node& entry : list->items()) {
      if (section.entries.empty() && entry.find("units") && entry.fields().size() == 1) {
        section.units = section.units.within(entry);
      } else {
        section.entries.push_back(entry);
      }
    }
    return section;
  }

  void read_all_species() {
    const std::optional<Node> field = phase_.find("species");
    if (field && field->is_list() && !field->items().empty() && field->items()[0].is_map()) {
      check_section_count(*field);
      for (const Node& item : field->items()) {
        for (const auto& [name, selection] : item.fields()) {
          add_species(open(name, item), selection);
        }
      }
    } else {
      add_species(open("species", phase_), field);
    }
    if (mechanism_.species.empty()) phase_.fail("the phase has no species");
  }

  void add_species(Section& section, const std::optional<Node>& selection) {
    if (!selection || selection->is("all")) {
      for (const Node& entry : all_entries(section)) add_one(entry, section.units, entry);
      return;
    }
    for (const Node& name : selection->items()) {
      const std::optional<Node> entry = find_entry(section, "name", name, "species");
      if (!entry) name.fail("the species '{}' is not defined", name.text());
      add_one(*entry, section.units, name);
    }
  }

  void add_one(const Node& entry, const Units& units, const Node& where) {
    if (skips_undeclared_elements_ && !has_declared_elements(entry)) {
      // The species is skipped. A phase could name it any number of times, so each mention counts
      // towards the limit on repeated input.
      if (&where != &entry) documents_.repeat(entry.value(), root_.path());
      return;
    }
    const Species species = read_species(entry, units, elements_);
    if (!index_.add(species.name)) {
      where.fail("the phase has the species '{}' twice", species.name);
    }
    mechanism_.species.push_back(species);
  }

  // An element in a plain list is defined by the file's `elements` section, or else is a standard
  // one. A list of maps names the section of each element, where `default` means the standard ones.
  void read_declared_elements() {
    const std::optional<Node> field = phase_.find("elements");
    if (!field) return;
    if (!field->items().empty() && field->items()[0].is_map()) check_section_count(*field);
    elements_.expect_declarations();
    Section* own = nullptr;
    if (root_.find("elements")) own = &open("elements", *field);
    for (const Node& item : field->items()) {
      if (item.is_text()) {
        declare_element(
            item, own != nullptr ? find_entry(*own, "symbol", item, "element") : std::nullopt);
        continue;
      }
      for (const auto& [name, symbols] : item.fields()) declare_elements_of(name, symbols);
    }
  }

  void declare_elements_of(const std::string& name, const Node& symbols) {
    if (name == "default" && !root_.find(name)) {
      for (const Node& symbol : symbols.items()) declare_element(symbol, std::nullopt);
      return;
    }
    Section& section = open(name, symbols);
    for (const Node& symbol : symbols.items()) {
      const std::optional<Node> definition = find_entry(section, "symbol", symbol, "element");
      if (!definition) symbol.fail("the section '{}' has no element '{}'", name, symbol.text());
      declare_element(symbol, definition);
    }
  }

  // A phase could declare an element any number of times, so each use of a definition counts
  // towards the limit on repeated input.
  void declare_element(const Node& symbol, const std::optional<Node>& definition) {
    if (definition) documents_.repeat(definition->value(), root_.path());
    elements_.declare(symbol, definition);
  }

  bool has_declared_elements(const Node& species) const {
    const auto composition = species["composition"].fields();
    return std::all_of(composition.begin(), composition.end(),
                       [&](const auto& field) { return elements_.admits(field.first); });
  }

  // Returns whether the file's `reactions` section can only belong to this phase. A phase without a
  // `kinetics` field is inert, and the file's reactions then usually belong to a surface or another
  // phase. If they belong to this one, the author has probably forgotten `kinetics`, and the caller
  // reports an error.
  bool owns_the_reactions() const {
    const std::optional<Node> section = root_.find("reactions");
    if (!section || !section->is_list() || root_["phases"].items().size() > 1) return false;
    const std::vector<Node> entries = section->items();
    return std::any_of(entries.begin(), entries.end(), [&](const Node& entry) {
      if (!entry.find("equation")) return false;
      const Equation::Side reactants = Equation(entry["equation"]).reactants;
      return std::all_of(reactants.begin(), reactants.end(),
                         [&](const auto& term) { return index_.find(term.first, entry); });
    });
  }

  void read_all_reactions() {
    const std::string model = lowercase(phase_.text("kinetics", "none"));
    const std::optional<Node> field = phase_.find("reactions");
    if (model == "none") {
      const bool has_reactions =
          field ? !field->is("none") : !phase_.find("kinetics") && owns_the_reactions();
      if (has_reactions) {
        phase_.fail("the phase needs 'kinetics: gas', or 'reactions: none' to be inert");
      }
    } else if (model != "gas" && model != "bulk" && model != "gaskinetics") {
      phase_["kinetics"].fail("the kinetics model '{}' is not supported{}", model,
                              kind_of_chemistry(phase_["kinetics"]));
    } else if (!field || field->is_text()) {
      add_reactions("reactions", field ? field->text() : "all", field ? *field : phase_);
    } else {
      check_section_count(*field);
      for (const Node& item : field->items()) {
        if (item.is_text()) {
          add_reactions(item.text(), "all", item);
          continue;
        }
        for (const auto& [name, rule] : item.fields()) add_reactions(name, rule.text(), rule);
      }
    }
  }

  void add_reactions(const std::string& name, const std::string& choice, const Node& where) {
    const std::string rule = lowercase(choice);
    if (rule == "none") return;
    if (rule != "all" && rule != "declared-species") {
      where.fail("reactions are chosen by all, declared-species or none, not by '{}'", choice);
    }
    const ReactionContext context{mechanism_.species, index_, rule == "declared-species",
                                  phase_.flag("skip-undeclared-third-bodies")};
    Section& section = open(name, where);
    for (const Node& entry : all_entries(section)) {
      if (auto reaction = read_reaction(entry, section.units, context)) {
        reactions_.push_back(std::move(*reaction));
      }
    }
  }

  Documents documents_;
  Node root_, phase_;
  std::map<const YamlValue*, Section> sections_;
  Elements elements_;
  bool skips_undeclared_elements_ = phase_.flag("skip-undeclared-elements");
  SpeciesIndex index_;
  std::vector<ListedReaction> reactions_;
  Mechanism mechanism_;
};

}  // namespace

Mechanism read_mechanism(const std::string& path, const std::string& phase,
                         std::optional<std::string_view> text) {
  return PhaseReader(text ? path : find_data_file(path), phase, text).read();
}

}  // namespace sungpu::kinetics
