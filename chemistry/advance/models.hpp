// A mechanism, and the tables that have been built from it so far.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <variant>

#include "chemistry/model/chemistry.hpp"

namespace sungpu::kinetics {

class Models {
 public:
  using Source = std::variant<Mechanism, Network>;

  Models(Source source, MemorySpace space) : source_(std::move(source)), space_(space) {}

  // One of these two is null.
  const Mechanism* gas() const { return std::get_if<Mechanism>(&source_); }
  const Network* network() const { return std::get_if<Network>(&source_); }

  // Returns the chemistry of a reactor, which lives as long as this object. A network ignores the
  // arguments.
  const Chemistry& chemistry(ReactorKind kind = ReactorKind::constant_volume,
                             JacobianKind jacobian = JacobianKind::exact) {
    if (gas() == nullptr) {
      kind = ReactorKind::network;
      jacobian = JacobianKind::exact;
    }
    Built& built = built_[{kind, jacobian}];
    if (!built.chemistry) {
      built.model =
          gas() != nullptr ? build_model(*gas(), jacobian, kind) : build_model(*network());
      built.chemistry = make_chemistry(built.model, space_);
    }
    return *built.chemistry;
  }

 private:
  struct Built {
    Model model;
    std::unique_ptr<Chemistry> chemistry;
  };

  Source source_;
  MemorySpace space_;
  std::map<std::pair<ReactorKind, JacobianKind>, Built> built_;
};

}  // namespace sungpu::kinetics
