// Advances the chemistry of all of a rank's cells in one call of the library.
//
// OpenFOAM's own solvers advance the concentrations in a fixed volume, and keep the enthalpy. That
// is SUNGpuChemistry_AdvanceDensities() with SUNGPU_ENTHALPY. Like them, it hands on only the mean
// rate of each species over the step, from which the flow solver gets the heat release.
#pragma once

#include <sungpu/chemistry.h>
#include <volFields.H>

#include <memory>
#include <string>
#include <vector>

namespace sungpu::foam {

// What a chemistry model has for each cell.
struct Fields {
  const Foam::scalarField &density, &temperature, &pressure, &time_step;
  const Foam::PtrList<Foam::volScalarField>& mass_fractions;
  Foam::scalarField& chemical_step;                      // the first step to try, in and out
  Foam::PtrList<Foam::volScalarField::Internal>& rates;  // receives them, in kg/(m^3 s)
};

class Cells {
 public:
  // `settings` is the dictionary sungpuCoeffs. Every failure of this class stops the run.
  Cells(std::string mechanism, const Foam::dictionary& settings, const Foam::fvMesh& mesh);

  // Only cells above `least_temperature` react. Returns their shortest time scale.
  double advance(const Fields& fields, double least_temperature, double longest_step);

 private:
  struct Free {
    void operator()(SUNGpuChemistry gas) const { SUNGpuChemistry_Free(&gas); }
  };

  void gather(const Fields& fields, double least_temperature);
  double scatter(const Fields& fields) const;
  void save(const Fields& fields) const;
  void report_failure(const Fields& fields) const;

  const Foam::fvMesh& mesh_;
  std::string mechanism_;
  bool saves_cells_;
  std::unique_ptr<SUNGpuChemistry_, Free> gas_;

  // The partial densities lie species after species, as OpenFOAM's fields do.
  std::vector<double> densities_, temperatures_, t_reached_;
  std::vector<int> skip_, statuses_;
};

}  // namespace sungpu::foam
