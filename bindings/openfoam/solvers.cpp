// The chemistry solver `sungpu`, and its entries in OpenFOAM's tables for run-time selection.
#include <StandardChemistryModel.H>
#include <psiReactionThermo.H>
#include <rhoReactionThermo.H>
#include <thermoPhysicsTypes.H>

#include <optional>

#include "cells.hpp"
#include "mechanism.hpp"

namespace sungpu::foam {
namespace {

using Foam::scalar;

// The standard model still gives the heat release, the chemical time scale and the rates of single
// reactions. Only its loop over the cells is replaced.
template <class ReactionThermo, class Thermo>
class Solver final : public Foam::StandardChemistryModel<ReactionThermo, Thermo> {
 public:
  explicit Solver(ReactionThermo& thermo)
      : Foam::StandardChemistryModel<ReactionThermo, Thermo>(thermo) {
    if (!this->chemistry_) return;
    cells_.emplace(mechanism_of(this->specieThermo_, this->reactions_),
                   this->subOrEmptyDict("sungpuCoeffs"), this->mesh());
  }

  // The result may become a solver's next time step, which OpenFOAM lets grow at most twofold.
  scalar solve(const scalar time_step) override {
    return Foam::min(solve(Foam::scalarField(this->mesh().nCells(), time_step)), 2 * time_step);
  }

  scalar solve(const Foam::scalarField& time_steps) override {
    this->correct();
    if (!cells_) return Foam::GREAT;
    const ReactionThermo& thermo = this->thermo();
    const Foam::tmp<Foam::volScalarField> density = thermo.rho();
    return cells_->advance(
        {density(), thermo.T(), thermo.p(), time_steps, this->Y_, this->deltaTChem_, this->RR_},
        this->Treact_, this->deltaTChemMax_);
  }

  // Only the loop that has been replaced calls this.
  void solve(Foam::scalarField& /*c*/, scalar& /*T*/, scalar& /*p*/, scalar& /*deltaT*/,
             scalar& /*subDeltaT*/) const override {
    FatalErrorInFunction << "The solver sungpu takes all cells at once."
                         << Foam::exit(Foam::FatalError);
  }

 private:
  std::optional<Cells> cells_;
};

template <class ReactionThermo>
using Model = Foam::BasicChemistryModel<ReactionThermo>;

template <class ReactionThermo, class Thermo>
Foam::autoPtr<Model<ReactionThermo>> make_solver(ReactionThermo& thermo) {
  return Foam::autoPtr<Model<ReactionThermo>>(new Solver<ReactionThermo, Thermo>(thermo));
}

template <class ReactionThermo>
Foam::autoPtr<Model<ReactionThermo>> refuse(ReactionThermo& thermo) {
  FatalErrorInFunction << "The chemistry solver sungpu takes the method standard, not TDAC, and a "
                       << "perfect gas with janaf polynomials or a constant heat capacity.\n"
                       << "The case's thermodynamic model is " << thermo.thermoName()
                       << Foam::exit(Foam::FatalError);
  return nullptr;
}

// Whatever else the solver `ode` takes gets an entry that refuses it by name.
template <class ReactionThermo, class... Thermos>
void add_solvers() {
  auto& table = *Model<ReactionThermo>::thermoConstructorTablePtr_;
  const Foam::word start = "sungpu<standard<" + Foam::word(ReactionThermo::typeName_()) + ',';
  (table.insert(start + Thermos::typeName() + ">>", make_solver<ReactionThermo, Thermos>), ...);
  for (const Foam::word& name : table.toc()) {
    if (name.starts_with("ode<")) table.insert("sungpu" + name.substr(3), refuse<ReactionThermo>);
  }
}

template <class ReactionThermo>
void add_ideal_gases() {
  add_solvers<ReactionThermo, Foam::gasHThermoPhysics, Foam::gasEThermoPhysics,
              Foam::incompressibleGasHThermoPhysics, Foam::incompressibleGasEThermoPhysics,
              Foam::constGasHThermoPhysics, Foam::constGasEThermoPhysics,
              Foam::constIncompressibleGasHThermoPhysics>();
}

// This runs when `libs` loads the plug-in, and so after OpenFOAM's library has filled the tables.
[[gnu::constructor]] void add_all_solvers() {
  add_ideal_gases<Foam::psiReactionThermo>();
  add_ideal_gases<Foam::rhoReactionThermo>();
}

}  // namespace
}  // namespace sungpu::foam
