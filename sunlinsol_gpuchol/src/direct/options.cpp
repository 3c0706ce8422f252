#include "direct/options.hpp"

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace sungpu {
namespace {

bool is_given(const char* text) { return text != nullptr && *text != '\0'; }

// Returns the enumerator that `value` names, ignoring case. `names` lists the names of the
// enumerators 0, 1, and so on.
template <class Enum>
Enum one_of(std::initializer_list<std::string_view> names, std::string_view option,
            std::string_view value) {
  const auto same = [](unsigned char given, char lower) { return std::tolower(given) == lower; };
  std::string choices;
  for (const std::string_view& name : names) {
    if (std::equal(value.begin(), value.end(), name.begin(), name.end(), same)) {
      return static_cast<Enum>(&name - names.begin());
    }
    choices.append(choices.empty() ? "" : ", ").append(name);
  }
  fail(Fault::bad_argument, option, " takes one of ", choices, "; not \"", value, "\"");
}

std::string names_of(std::initializer_list<OptionKey> keys) {
  std::string names;
  for (const OptionKey& key : keys) {
    names.append(names.empty() ? "" : &key + 1 == keys.end() ? " and " : ", ").append(key.name);
  }
  return names;
}

}  // namespace

int whole_number(std::string_view option, std::string_view value) {
  int number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  require(error == std::errc() && end == value.data() + value.size(), option,
          " takes a whole number, not \"", value, "\"");
  return number;
}

int set_options(SUNLinearSolver S, const char* id, const char* file_name, int argc,
                char** argv) noexcept {
  using Text = std::string_view;
  const auto method = [](SUNLinearSolver self, Text option, Text value) {
    return SUNLinSol_GpuChol_SetMethod(
        self, one_of<SUNGpuCholMethod>({"auto", "cholesky", "ldlt", "lu"}, option, value));
  };
  const auto precision = [](SUNLinearSolver self, Text option, Text value) {
    return SUNLinSol_GpuChol_SetPrecision(
        self, one_of<SUNGpuCholPrecision>({"double", "single"}, option, value));
  };
  const auto steps = [](SUNLinearSolver self, Text option, Text value) {
    return SUNLinSol_GpuChol_SetRefinementSteps(self, whole_number(option, value));
  };
  const auto setups = [](SUNLinearSolver self, Text option, Text value) {
    return SUNLinSol_GpuChol_SetExpectedSetups(self, whole_number(option, value));
  };
  return apply_options({{"method", method},
                        {"precision", precision},
                        {"refinement_steps", steps},
                        {"expected_setups", setups}},
                       S, id, file_name, argc, argv);
}

int apply_options(std::initializer_list<OptionKey> keys, SUNLinearSolver S, const char* id,
                  const char* file_name, int argc, char** argv) noexcept {
  int setters_flag = 0;
  const int flag = guarded("SUNLinSolSetOptions", kSolverCodes, [&] {
    require(!is_given(file_name), "options cannot be read from a file; give them in argv");
    const std::string prefix = std::string(is_given(id) ? id : "sunlinearsolver") + '.';
    for (int k = 1; argv != nullptr && k < argc && setters_flag == 0; ++k) {
      const std::string_view option = non_null(argv[k], "an element of argv");
      if (option.substr(0, prefix.size()) != prefix) continue;
      const std::string_view name = option.substr(prefix.size());
      const auto* key = std::find_if(keys.begin(), keys.end(),
                                     [&](const OptionKey& known) { return known.name == name; });
      if (key == keys.end()) {
        // An unknown key is an error only if the caller gave an `id`. Under the default prefix, the
        // key may be meant for another of the program's solvers. The key zero_guess is always
        // accepted and ignored: SUNDIALS accepts it for every solver, but a direct solver has no
        // use for it.
        require(!is_given(id) || name == "zero_guess", option, " is no option; there are ",
                names_of(keys));
        continue;
      }
      require(++k < argc && argv[k] != nullptr, option, " needs a value");
      setters_flag = key->set(S, option, argv[k]);
    }
  });
  return flag != 0 ? flag : setters_flag;
}

}  // namespace sungpu
