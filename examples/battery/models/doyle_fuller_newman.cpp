#include "battery/models/doyle_fuller_newman.hpp"

#include <stdexcept>

namespace battery {

DoyleFullerNewman::DoyleFullerNewman(int volumes, int shells)
    : volumes_(volumes),
      shells_(shells),
      anode_pores_(discretise(lg_m50::kAnode.layer, volumes)),
      separator_pores_(discretise(lg_m50::kSeparator, volumes)),
      cathode_pores_(discretise(lg_m50::kCathode.layer, volumes)),
      anode_(discretise(lg_m50::kAnode, volumes, shells)),
      cathode_(discretise(lg_m50::kCathode, volumes, shells)) {
  if (volumes < 1 || shells < 2) {
    throw std::invalid_argument("a layer needs at least one volume, and a particle two shells");
  }
}

DoyleFullerNewman::Pores DoyleFullerNewman::discretise(const lg_m50::Layer& layer, int volumes) {
  const double width = layer.thickness / volumes;
  return {1 / (layer.porosity * width), width / 2 / std::pow(layer.porosity, lg_m50::kBruggeman)};
}

DoyleFullerNewman::Electrode DoyleFullerNewman::discretise(const lg_m50::Electrode& electrode,
                                                           int volumes, int shells) {
  const double width = electrode.layer.thickness / volumes;
  const double solid = (1 - electrode.layer.porosity) * width;
  const double surface = 3 * solid / electrode.radius;
  return {electrode.conductivity / width,
          surface * electrode.rate_constant * electrode.sites * sqrt(kLitres),
          1 / (kFaraday * electrode.sites * solid),
          {shells, electrode.diffusivity / (electrode.radius * electrode.radius)}};
}

bool DoyleFullerNewman::algebraic(int i) const {
  int volume = 0;
  while (first_unknown(volume + 1) <= i) ++volume;
  const int place = i - first_unknown(volume);
  return place == kElectrolyte || place == kSolid;
}

Terminal DoyleFullerNewman::terminal() const {
  return {first_unknown(parts() - 1) + kSolid, 0.5 / (cathode_.conductance * lg_m50::kArea),
          lg_m50::kCutOff};
}

std::vector<double> DoyleFullerNewman::guess(double current) const {
  const double j = current / lg_m50::kArea / volumes_;
  const auto overpotential = [&](const Electrode& e, double x) {
    const double exchange_current = e.exchange * sqrt(lg_m50::kSalt * x * (1 - x));
    return 2 * kThermalVoltage * std::asinh(j / (2 * exchange_current));
  };
  const double x_anode = lg_m50::kAnode.charged / lg_m50::kAnode.sites;
  const double x_cathode = lg_m50::kCathode.charged / lg_m50::kCathode.sites;
  const double electrolyte =
      -lg_m50::anode_potential(x_anode).value - overpotential(anode_, x_anode);
  const double cathode =
      electrolyte + lg_m50::cathode_potential(x_cathode).value - overpotential(cathode_, x_cathode);

  std::vector<double> y;
  for (int volume = 0; volume < parts(); ++volume) {
    y.insert(y.end(), {lg_m50::kSalt, electrolyte});
    if (!has_solid(volume)) continue;
    y.push_back(in_anode(volume) ? 0 : cathode);
    y.insert(y.end(), shells_, in_anode(volume) ? x_anode : x_cathode);
  }
  return y;
}

}  // namespace battery
