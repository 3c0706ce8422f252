// The mechanism reader refuses a file properly, or returns what a model can be built from.
#include "chemistry/mechanism.hpp"

#include <cctype>
#include <cmath>

#include "chemistry/model/model.hpp"
#include "fuzz/fuzz.hpp"

namespace {

using fuzz::expect;

// A mechanism can name other files. Those outside our folder would make a finding unrepeatable.
bool may_leave_the_folder(std::string_view text) {
  for (std::size_t k = 1; k < text.size(); ++k) {
    if (text[k] == '/' && std::isalnum(static_cast<unsigned char>(text[k - 1])) == 0) return true;
  }
  return false;
}

bool is_finite(const kinetics::Arrhenius& rate) {
  return std::isfinite(rate.a) && std::isfinite(rate.b) && std::isfinite(rate.activation);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = fuzz::as_text(data, size);
  if (may_leave_the_folder(text)) return 0;
  const auto mechanism = fuzz::unless_refused(
      fuzz::save("m.yaml", text), [](const auto& path) { return kinetics::read_mechanism(path); });
  if (!mechanism) return 0;
  for (const kinetics::Reaction& reaction : mechanism->reactions) {
    expect(is_finite(reaction.rate) && is_finite(reaction.low_pressure), "rates are finite");
  }
  const kinetics::Model model = kinetics::build_model(*mechanism, kinetics::JacobianKind::exact);
  for (const int column : model.column) {
    expect(column >= 0 && column < model.size.unknowns(), "the Jacobian's columns are unknowns");
  }
  return 0;
}
