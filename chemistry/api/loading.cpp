// The C functions that load a mechanism, and say what it holds.
#include <string>
#include <utility>

#include "chemistry/api/handle.hpp"
#include "core/context.hpp"

using namespace kinetics;
using namespace sungpu;

Handle::Handle(Models::Source source, SUNMemoryType memory, SUNContext given)
    : own_context(given == nullptr ? new_context() : nullptr),
      context(given == nullptr ? own_context.get() : given),
      chunks(memory),
      models(std::make_unique<Models>(std::move(source), chunks.space())) {
  if (context == nullptr) fail(Fault::external, "SUNDIALS could not create a context");
  if (models->network() != nullptr) settings.method = SUNGPU_RODAS3;
  drop_integrators();
}

int Handle::species() const {
  return models->gas() != nullptr ? static_cast<int>(gas().species.size()) : network().variable;
}

const Mechanism& Handle::gas() const {
  require(models->gas() != nullptr, "this needs a gas, but the mechanism is a network of KPP");
  return *models->gas();
}

const Network& Handle::network() const {
  require(models->network() != nullptr, "this needs a network of KPP, but the mechanism is a gas");
  return *models->network();
}

namespace {

SUNGpuChemistry load(std::optional<std::string_view> text, const char* path, const char* phase,
                     int memory, SUNContext context) {
  const cpu::NoTraps no_traps;
  non_null(path, "path");
  require(memory == SUNMEMTYPE_HOST || memory == SUNMEMTYPE_DEVICE,
          "the memory type must be SUNMEMTYPE_HOST or SUNMEMTYPE_DEVICE");
  const std::string name = phase != nullptr ? phase : "";
  require(name.empty() || !is_kpp_file(path), "the phase '", name,
          "' is named, but a mechanism of KPP has no phases");
  Models::Source source = is_kpp_file(path) ? Models::Source(read_network(path, text))
                                            : Models::Source(read_mechanism(path, name, text));
  return new SUNGpuChemistry_(std::move(source), static_cast<SUNMemoryType>(memory), context);
}

template <class Element>
const Element& element(const std::vector<Element>& all, int index, const char* name) {
  require(index >= 0 && static_cast<std::size_t>(index) < all.size(), "there is no ", name, " ",
          index, ": the mechanism has ", all.size(), ", counted from 0");
  return all[index];
}

// Returns get(mechanism), for a gas or a network.
template <class T, class Get>
T of_either(const char* function, SUNGpuChemistry c, T fallback, const Get& get) {
  return from_handle(function, c, fallback, [&](const Handle& own) -> T {
    return own.models->gas() != nullptr ? get(own.gas()) : get(own.network());
  });
}

const char* name_of(const Species& species) { return species.name.c_str(); }
const char* name_of(const std::string& species) { return species.c_str(); }

}  // namespace

SUNGpuChemistry SUNGpuChemistry_Load(const char* path, const char* phase, SUNMemoryType memory,
                                     SUNContext sunctx) {
  return guarded_value<SUNGpuChemistry>(
      __func__, nullptr, [&] { return load({}, path, phase, unchecked_value(memory), sunctx); });
}

SUNGpuChemistry SUNGpuChemistry_LoadText(const char* text, const char* path, const char* phase,
                                         SUNMemoryType memory, SUNContext sunctx) {
  return guarded_value<SUNGpuChemistry>(__func__, nullptr, [&] {
    return load(non_null(text, "text"), path, phase, unchecked_value(memory), sunctx);
  });
}

void SUNGpuChemistry_Free(SUNGpuChemistry* c) {
  if (c == nullptr || *c == nullptr) return;
  // Queued evaluations may still read the tables, which are not freed on the caller's stream.
  with_handle(__func__, *c, [](const Handle& own) { own.chunks.executor()->wait(); });
  delete std::exchange(*c, nullptr);
}

int SUNGpuChemistry_IsNetwork(SUNGpuChemistry c) {
  return from_handle(__func__, c, -1,
                     [](const Handle& own) { return own.models->network() != nullptr ? 1 : 0; });
}

int SUNGpuChemistry_SpeciesCount(SUNGpuChemistry c) {
  return from_handle(__func__, c, -1, [](const Handle& own) { return own.species(); });
}

int SUNGpuChemistry_FixedCount(SUNGpuChemistry c) {
  return of_either(__func__, c, -1, [&](const auto& mechanism) {
    return static_cast<int>(mechanism.species.size()) - c->species();
  });
}

const char* SUNGpuChemistry_SpeciesName(SUNGpuChemistry c, int k) {
  return of_either<const char*>(__func__, c, nullptr, [&](const auto& mechanism) {
    return name_of(element(mechanism.species, k, "species"));
  });
}

int SUNGpuChemistry_SpeciesIndex(SUNGpuChemistry c, const char* name) {
  return of_either(__func__, c, -1, [&](const auto& mechanism) {
    const std::optional<int> found = mechanism.find_species(non_null(name, "name"));
    require(found.has_value(), "the mechanism has no species '", name, "'");
    return *found;
  });
}

sunrealtype SUNGpuChemistry_MolarMass(SUNGpuChemistry c, int k) {
  return from_handle(__func__, c, -1.0, [&](const Handle& own) {
    return element(own.gas().species, k, "species").molar_mass;
  });
}

int SUNGpuChemistry_ReactionCount(SUNGpuChemistry c) {
  return of_either(__func__, c, -1, [](const auto& mechanism) {
    return static_cast<int>(mechanism.reactions.size());
  });
}

const char* SUNGpuChemistry_ReactionEquation(SUNGpuChemistry c, int r) {
  return of_either<const char*>(__func__, c, nullptr, [&](const auto& mechanism) {
    return element(mechanism.reactions, r, "reaction").equation.c_str();
  });
}

const char* SUNGpuChemistry_ReactionLabel(SUNGpuChemistry c, int r) {
  return of_either<const char*>(__func__, c, nullptr, [&](const auto& mechanism) {
    return element(mechanism.reactions, r, "reaction").label.c_str();
  });
}
