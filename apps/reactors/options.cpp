#include "reactors/options.hpp"

#include "chemistry/reader/data_path.hpp"
#include "reactors/integrators.hpp"

namespace reactors {
namespace {

// An option that only CVODE has selects CVODE, unless another integrator is named.
void choose_method(const CLI::App& app, Options& o) {
  for (const std::string name : {"--solver", "--batch-size", "--no-grouping", "--no-fused-setup"}) {
    if (app.count(name) == 0 || o.integrator == "cvode") continue;
    if (app.count("--integrator") > 0) {
      throw CLI::ValidationError(name + " needs --integrator cvode, not " + o.integrator);
    }
    o.integrator = "cvode";
  }
  o.settings.method = kinetics::methods().at(o.integrator);
  if (o.integrator == "cvode" && o.settings.memory_limit > 0) {
    throw CLI::ValidationError("--memory does not apply to --integrator cvode; use --batch-size");
  }
  if (o.jacobian.empty()) {
    const bool approximate =
        o.cases.empty() && kinetics::prefers_approximate_jacobian(o.settings.method, o.flow_step);
    o.jacobian = approximate ? "approximate" : "exact";
  }
  if (o.integrator == "bdf" || o.integrator == "cvode") return;
  if (o.jacobian == "approximate") {
    throw CLI::ValidationError("--jacobian approximate needs --integrator bdf or cvode: " +
                               o.integrator + " loses its order without the exact Jacobian");
  }
  if (o.precision == "single") {
    throw CLI::ValidationError("--precision single needs --integrator bdf or cvode");
  }
}

}  // namespace

void define_options(CLI::App& app, Options& o) {
  const CLI::Validator positive = support::positive();
  app.description("Integrates many adiabatic ideal-gas reactors.");
  app.option_defaults()->always_capture_default();
  app.footer(
      "Examples:\n  reactors gri30.yaml --cases in.csv --out out.csv\n  reactors gri30.yaml "
      "--cells 32768\n  reactors gri30.yaml --states in.csv --dt 1e-6 --out out.csv\n");
  app.add_option("mechanism", o.mechanism,
                 "A file in Cantera's YAML format; gri30.yaml and h2o2.yaml come with the program")
      ->transform(kinetics::find_data_file)
      ->required();
  app.add_option("--phase", o.phase, "The phase to use; by default the file's first");
  auto* out =
      app.add_option("--out", o.out, "The CSV file of results, or of the cells' final states");
  support::add_backend_option(app, o.backend);
  app.add_option("--reactor", o.reactor, "What each reactor holds fixed")
      ->transform(CLI::IsMember({"constant-volume", "constant-pressure"}, CLI::ignore_case));
  app.add_option("--integrator", o.integrator,
                 "With cvode a batch of cells shares its steps; otherwise each cell takes its own")
      ->transform(CLI::IsMember({"bdf", "rodas3", "rodas4", "rodas5p", "cvode"}, CLI::ignore_case));
  app.add_option("--precision", o.precision, "Of gpuchol's factors; vectors are always double")
      ->transform(CLI::IsMember({"double", "single"}, CLI::ignore_case));
  app.add_option("--jacobian", o.jacobian,
                 "approximate omits third-body and pressure derivatives; differences takes the "
                 "whole Jacobian from the rates. By default approximate for bdf on the cells "
                 "of a flow with --dt up to 1e-4, and else exact")
      ->check(CLI::IsMember({"exact", "approximate", "differences"}));
  app.add_option("--rtol", o.settings.relative_tolerance, "Relative tolerance")->check(positive);
  app.add_option_function<double>(
         "--atol", [&o](double value) { o.settings.absolute_tolerance = value; },
         "Absolute tolerance, kmol/m^3; by default 1e-15, and less for a thin or slowly starting "
         "gas")
      ->check(positive);
  app.add_option("--memory", o.settings.memory_limit,
                 "The most work space, MiB; by default a quarter of the GPU's memory")
      ->check(positive)
      ->default_str("");

  app.option_defaults()->group("Ignition delays");
  auto* cases = app.add_option("--cases", o.cases,
                               "A CSV file with a reactor in each row: T0 (K), P0 (Pa), X0 (mole "
                               "fractions, as in CH4:1 O2:2 N2:7.52) and t_end (s)")
                    ->transform(kinetics::find_data_file)
                    ->needs(out);
  app.add_option("--plot", o.plot, "An SVG file for the temperature curves")->needs(cases);
  app.add_flag("--compare", o.compare,
               "Print the error against the input's ignition_delay and T_end")
      ->needs(cases);

  app.option_defaults()->group("One step of a flow");
  auto* cells = app.add_option("--cells", o.cells, "Advance this many cells, drawn from ignitions")
                    ->check(positive)
                    ->default_str("")
                    ->excludes(cases);
  auto* dt =
      app.add_option("--dt", o.flow_step, "The flow's step, s")->check(positive)->excludes(cases);
  app.add_option("--states", o.states,
                 "Advance the cells of this CSV file, whose columns are those that Cantera saves: "
                 "T, P or density, and Y_name or X_name")
      ->excludes(cases, cells)
      ->needs(dt, out);
  app.add_option("--fuel", o.fuel, "As in CH4:9,H2:1; by default guessed from the species")
      ->needs(cells);
  app.add_option("--seed", o.seed, "For drawing the cells")->needs(cells);

  app.option_defaults()->group("Options that select --integrator cvode");
  app.add_option("--solver", o.solver, "Ours, SUNDIALS' cuSolverSp_batchQR, or cuBLAS's dense LU")
      ->transform(CLI::IsMember({"gpuchol", "batchqr", "dense"}, CLI::ignore_case));
  app.add_option("--batch-size", o.settings.batch_size, "The most cells that share one CVODE")
      ->check(positive)
      ->default_str("");
  app.add_flag_callback(
      "--no-fused-setup", [&o] { o.settings.fused_setup = false; },
      "Let CVODE form I - gamma J in a copy of J, as it does for the other solvers");
  app.add_flag_callback(
         "--no-grouping", [&o] { o.settings.group_cells = false; },
         "Batch the cells as they come, not by stiffness")
      ->excludes(cases);

  app.callback([&app, &o] {
    if (o.cases.empty() && o.cells == 0 && o.states.empty()) {
      throw CLI::ValidationError("give --cases, --cells or --states");
    }
    choose_method(app, o);
    if (o.solver == "batchqr") o.settings.solver = kinetics::SolverKind::batch_qr;
    if (o.solver == "dense") o.settings.solver = kinetics::SolverKind::dense;
    o.settings.difference_jacobian = o.jacobian == "differences";
    if (o.settings.difference_jacobian && o.solver != "gpuchol") {
      throw CLI::ValidationError("--jacobian differences needs --solver gpuchol");
    }
    if (o.precision == "single") {
      if (o.solver != "gpuchol") {
        throw CLI::ValidationError("--precision single needs --solver gpuchol");
      }
      o.settings.precision = SUNGPUCHOL_SINGLE;
    }
  });
}

}  // namespace reactors
