#include "cells.hpp"

#include <OFstream.H>
#include <OSspecific.H>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace sungpu::foam {
namespace {

using Foam::label;

void require(bool has_succeeded) {
  if (has_succeeded) return;
  FatalErrorInFunction << "The chemistry solver sungpu has failed: " << SUNGpuSparse_LastError()
                       << Foam::exit(Foam::FatalError);
}

// All ranks must call this together.
int rank_on_node() {
  Foam::List<Foam::string> hosts(Foam::UPstream::nProcs());
  const label rank = Foam::UPstream::myProcNo();
  hosts[rank] = Foam::hostName();
  Foam::Pstream::allGatherList(hosts);
  return static_cast<int>(std::count(hosts.begin(), hosts.begin() + rank, hosts[rank]));
}

SUNMemoryType choose_backend(const Foam::dictionary& settings) {
  const auto backend = settings.getOrDefault<Foam::word>("backend", "auto");
  if (backend != "auto" && backend != "cuda" && backend != "cpu") {
    FatalIOErrorInFunction(settings)
        << "backend must be auto, cuda or cpu, not " << backend << Foam::exit(Foam::FatalIOError);
  }
  const int turn = rank_on_node();
  const bool has_gpu = backend != "cpu" && SUNGpuSparse_ChooseDevice(turn) == 0;
  require(has_gpu || backend != "cuda");
  Foam::Info << "sungpu: working on the " << (has_gpu ? "GPU" : "CPU") << Foam::endl;
  return has_gpu ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
}

// A misspelt tolerance would otherwise be ignored.
void refuse_unknown_entries(const Foam::dictionary& settings) {
  const Foam::wordList known{"relTol", "absTol", "maxSteps", "backend", "saveCells"};
  for (const Foam::word& keyword : settings.toc()) {
    if (known.found(keyword)) continue;
    FatalIOErrorInFunction(settings) << "Unknown entry " << keyword << "; the known ones are "
                                     << Foam::flatOutput(known) << Foam::exit(Foam::FatalIOError);
  }
}

}  // namespace

Cells::Cells(std::string mechanism, const Foam::dictionary& settings, const Foam::fvMesh& mesh)
    : mesh_(mesh),
      mechanism_(std::move(mechanism)),
      saves_cells_(settings.getOrDefault("saveCells", false)) {
  refuse_unknown_entries(settings);

  // The ranks already have a core each.
  if (Foam::UPstream::parRun() && !Foam::hasEnv("OMP_NUM_THREADS")) omp_set_num_threads(1);

  const SUNMemoryType memory = choose_backend(settings);
  gas_.reset(SUNGpuChemistry_LoadText(mechanism_.c_str(), "the case's mechanism", nullptr, memory,
                                      nullptr));
  require(gas_ != nullptr);
  require(SUNGpuChemistry_SetArrayMemory(gas_.get(), SUNMEMTYPE_HOST) == 0);
  require(SUNGpuChemistry_SetLayout(gas_.get(), SUNGPUSPARSE_UNKNOWN_MAJOR) == 0);
  if (settings.found("relTol") || settings.found("absTol")) {
    require(SUNGpuChemistry_SetScalarTolerances(gas_.get(), settings.getOrDefault("relTol", 1e-6),
                                                settings.getOrDefault("absTol", 0.0)) == 0);
  }
  if (label steps = 0; settings.readIfPresent("maxSteps", steps)) {
    require(SUNGpuChemistry_SetMaxSteps(gas_.get(), static_cast<int>(steps)) == 0);
  }
}

double Cells::advance(const Fields& fields, double least_temperature, double longest_step) {
  const label cells = fields.density.size();
  gather(fields, least_temperature);
  if (saves_cells_ && mesh_.time().writeTime()) save(fields);

  SUNGpuChemistryPerCell per_cell{};
  per_cell.dt = fields.time_step.cdata();
  per_cell.step = fields.chemical_step.data();
  per_cell.t_reached = t_reached_.data();
  per_cell.status = statuses_.data();
  per_cell.skip = skip_.data();
  const int code =
      SUNGpuChemistry_AdvanceDensities(gas_.get(), SUNGPU_ENTHALPY, cells, densities_.data(),
                                       nullptr, temperatures_.data(), 0, &per_cell);
  if (code == SUNGPU_CELLS_FAILED) report_failure(fields);
  require(code == 0);

  for (double& step : fields.chemical_step) step = std::min(step, longest_step);
  return scatter(fields);
}

// OpenFOAM's solvers return their own next step, which chemFoam takes for its time step. Ours would
// be needlessly short, since the library takes as many as it needs. What limits chemFoam is that it
// lets the gas expand only between two calls, and shows the state only then. The result is
// therefore the time in which some cell's temperature or one of its species changes by a small
// share.
double Cells::scatter(const Fields& fields) const {
  constexpr double kShareOfTemperature = 1e-3, kShareOfSpecies = 0.1, kTrace = 1e-12;
  const label cells = fields.density.size();
  double haste = 1 / Foam::GREAT;
  const auto note_change = [&](label cell, double change, double allowed) {
    if (skip_[cell] == 0)
      haste = std::max(haste, std::abs(change) / (allowed * fields.time_step[cell]));
  };
  for (label cell = 0; cell < cells; ++cell) {
    const double before = fields.temperature[cell];
    note_change(cell, temperatures_[cell] - before, kShareOfTemperature * before);
  }
  const double* after = densities_.data();
  forAll(fields.rates, k) {
    const Foam::scalarField& fractions = fields.mass_fractions[k];
    Foam::scalarField& rates = fields.rates[k];
    for (label cell = 0; cell < cells; ++cell, ++after) {
      const double before = fields.density[cell] * fractions[cell], change = *after - before;
      rates[cell] = skip_[cell] != 0 ? 0 : change / fields.time_step[cell];
      note_change(cell, change,
                  kShareOfSpecies * (std::abs(before) + kTrace * fields.density[cell]));
    }
  }
  return 1 / haste;
}

void Cells::gather(const Fields& fields, double least_temperature) {
  const label cells = fields.density.size();
  densities_.resize(std::size_t{1} * cells * fields.mass_fractions.size());
  double* density = densities_.data();
  for (const Foam::scalarField& fractions : fields.mass_fractions) {
    for (label cell = 0; cell < cells; ++cell) *density++ = fields.density[cell] * fractions[cell];
  }
  temperatures_.assign(fields.temperature.begin(), fields.temperature.end());
  t_reached_.resize(cells);
  statuses_.resize(cells);
  skip_.resize(cells);
  for (label cell = 0; cell < cells; ++cell) {
    skip_[cell] = temperatures_[cell] <= least_temperature || fields.time_step[cell] == 0 ? 1 : 0;
  }
}

// Writes the arguments of the call, for repeating it without OpenFOAM.
void Cells::save(const Fields& fields) const {
  const Foam::fileName folder = mesh_.time().timePath() / mesh_.dbDir() / "sungpu";
  Foam::mkDir(folder);
  Foam::OFstream(folder / "mechanism.yaml").stdStream() << mechanism_;

  Foam::OFstream file(folder / "cells.csv");
  std::ostream& table = file.stdStream();
  table.precision(17);
  table << "T,dt,step";
  forAll(fields.mass_fractions, k) table << ",density_" << k;
  for (std::size_t cell = 0, cells = temperatures_.size(); cell < cells; ++cell) {
    if (skip_[cell] != 0) continue;
    const auto own = static_cast<label>(cell);
    table << '\n'
          << temperatures_[cell] << ',' << fields.time_step[own] << ','
          << fields.chemical_step[own];
    for (std::size_t k = cell; k < densities_.size(); k += cells) table << ',' << densities_[k];
  }
  table << '\n';
}

void Cells::report_failure(const Fields& fields) const {
  const auto has_failed = [](int status) { return status < 0; };
  const auto cell = static_cast<label>(
      std::find_if(statuses_.begin(), statuses_.end(), has_failed) - statuses_.begin());
  Foam::OSstream& message = FatalErrorInFunction;
  message << "The chemistry has failed in cell " << cell << " at " << mesh_.C()[cell] << ": "
          << SUNGpuChemistry_StatusText(statuses_[cell]) << ".\nIt got through " << t_reached_[cell]
          << " s of " << fields.time_step[cell] << " s, from T = " << fields.temperature[cell]
          << " K, p = " << fields.pressure[cell] << " Pa, rho = " << fields.density[cell]
          << " kg/m3 and the mass fractions\n";
  for (const Foam::volScalarField& fractions : fields.mass_fractions) {
    if (fractions[cell] != 0)
      message << "    " << fractions.name() << ' ' << fractions[cell] << '\n';
  }
  message << "Cells that have failed on this rank: "
          << static_cast<label>(std::count_if(statuses_.begin(), statuses_.end(), has_failed))
          << Foam::exit(Foam::FatalError);
}

}  // namespace sungpu::foam
