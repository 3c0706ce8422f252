// The isothermal porous-electrode model of M. Doyle, T. F. Fuller and J. Newman, J. Electrochem.
// Soc. 140 (1993) 1526, for the cell of lg_m50.hpp. equations.hpp describes its functions.
//
// The anode, the separator and the cathode are each cut into control volumes, which are the parts.
// Each unknown of a volume has the balance that it drives as its equation:
//
//   the salt's concentration c, in mol/l    porosity width c' = salt in - salt out + (1 - t+) j / F
//   the electrolyte's potential, in V       0 = ionic current in - ionic current out + j
//   the solid's potential, in V             0 = electronic current in - electronic current out - j
//   the shells of a particle                diffusion, with j / F leaving through the surface
//
// The separator has only the first two. j is the Butler-Volmer current from the volume's solid into
// its electrolyte, per area of the cell. The anode's current collector is at 0 V.
//
// j is not an unknown of its own. Its slope therefore lies on the diagonal of both potentials'
// rows, which makes their block definite, so that they can be eliminated in any order.
#pragma once

#include <vector>

#include "battery/models/equations.hpp"
#include "battery/models/lg_m50.hpp"
#include "battery/models/particle.hpp"

namespace battery {

inline constexpr double kFaraday = 96485.33212;  // C/mol

class DoyleFullerNewman {
 public:
  // The places of the unknowns within a volume.
  static constexpr int kSalt = 0, kElectrolyte = 1, kSolid = 2, kParticle = 3;

  // Each of the three layers gets `volumes` control volumes, and each particle `shells` shells.
  DoyleFullerNewman(int volumes, int shells);

  SUNGPU_HOST_DEVICE int parts() const { return 3 * volumes_; }

  SUNGPU_HOST_DEVICE int first_unknown(int volume) const {
    const int with_solid = volume < volumes_       ? volume
                           : volume < 2 * volumes_ ? volumes_
                                                   : volume - volumes_;
    return 2 * volume + (1 + shells_) * with_solid;
  }

  bool algebraic(int i) const;
  Terminal terminal() const;

  // The potentials are those of a reaction that is uniform in each electrode, with no ohmic drop.
  std::vector<double> guess(double current) const;

  template <class Real, class State, class Put>
  SUNGPU_HOST_DEVICE void rates(Parts parts, const Real& current, const State& y, Put put) const {
    Face<Real> left = face<Real>(parts.begin, y);
    for (int volume = parts.begin; volume < parts.end; ++volume) {
      const int first = first_unknown(volume);
      const Face<Real> right = face<Real>(volume + 1, y);
      Real j = 0;
      if (has_solid(volume)) {
        const Electrode& e = electrode(volume);
        j = reaction<Real>(volume, y).current;
        put(first + kSolid, electronic_inflow(volume, current, y) - j);
        e.particle.rates(first + kParticle, -e.filling * j, y, put);
      }
      put(first + kSalt, pores(volume).gain * (left.salt - right.salt + kSaltPerCharge * j));
      put(first + kElectrolyte, left.current - right.current + j);
      left = right;
    }
  }

  template <class Real, class State, class Put>
  SUNGPU_HOST_DEVICE void jacobian(Parts parts, const Real& /*current*/, const State& y,
                                   Put put) const {
    Face<Real> left = face<Real>(parts.begin, y);
    for (int volume = parts.begin; volume < parts.end; ++volume) {
      const Face<Real> right = face<Real>(volume + 1, y);
      const Reaction<Real> j = has_solid(volume) ? reaction<Real>(volume, y) : Reaction<Real>{};
      salt_row(volume, left, right, j, put);
      electrolyte_row(volume, left, right, j, put);
      if (has_solid(volume)) {
        solid_row(volume, j, put);
        particle_rows(volume, j, put);
      }
      left = right;
    }
  }

 private:
  static constexpr double kThermalVoltage = 8.314462618 * lg_m50::kTemperature / kFaraday;
  static constexpr double kDiffusionVoltage = 2 * (1 - lg_m50::kTransference) * kThermalVoltage;
  static constexpr double kLitres = 1000;  // in a cubic metre
  static constexpr double kSaltPerCharge = (1 - lg_m50::kTransference) / kFaraday / kLitres;

  // A particle's surface is extrapolated from its two outer shells, with these weights.
  static constexpr double kOuterWeight = 1.5, kNextWeight = -0.5;

  // The constants of one control volume, per area of the cell.
  struct Pores {
    double gain;       // 1 / (porosity * width)
    double half_path;  // from the centre to a face, lengthened by the pores' tortuosity
  };
  struct Electrode {
    double conductance;  // S/m^2, between the centres of neighbours
    double exchange;     // A/m^2; the exchange current is this times sqrt(c x (1 - x))
    double filling;      // the stoichiometry that a charge of 1 C/m^2 adds
    Particle particle;
  };

  // What the electrolyte carries through a face towards the cathode. The derivatives are by the
  // concentrations on either side, and the conductance is the one by the left potential.
  template <class Real>
  struct Face {
    Real salt, salt_by_left, salt_by_right;
    Real current, current_by_left, current_by_right, conductance;
  };

  // The current j and its derivatives. The one by the electrolyte's potential is -by_solid.
  template <class Real>
  struct Reaction {
    Real current, by_salt, by_solid, by_surface;
  };

  static Pores discretise(const lg_m50::Layer& layer, int volumes);
  static Electrode discretise(const lg_m50::Electrode& electrode, int volumes, int shells);

  SUNGPU_HOST_DEVICE bool in_anode(int volume) const { return volume < volumes_; }
  SUNGPU_HOST_DEVICE bool has_solid(int volume) const {
    return volume >= 0 && volume < parts() && (in_anode(volume) || volume >= 2 * volumes_);
  }
  SUNGPU_HOST_DEVICE const Electrode& electrode(int volume) const {
    return in_anode(volume) ? anode_ : cathode_;
  }
  SUNGPU_HOST_DEVICE const Pores& pores(int volume) const {
    return in_anode(volume) ? anode_pores_ : has_solid(volume) ? cathode_pores_ : separator_pores_;
  }
  SUNGPU_HOST_DEVICE int outer_shell(int volume) const { return first_unknown(volume + 1) - 1; }

  // Returns the face on the anode's side of a volume. Nothing passes the current collectors.
  template <class Real, class State>
  SUNGPU_HOST_DEVICE Face<Real> face(int volume, const State& y) const {
    if (volume == 0 || volume == parts()) return {};
    const int left = first_unknown(volume - 1), right = first_unknown(volume);
    const double per_path = 1 / (pores(volume - 1).half_path + pores(volume).half_path);
    const Real c_left = y(left + kSalt), c_right = y(right + kSalt);
    const Real mean = 0.5 * (c_left + c_right);
    const Sloped<Real> diffusivity = lg_m50::diffusivity(mean);
    const Sloped<Real> conductivity = lg_m50::conductivity(mean);

    const Real gradient = per_path * (c_left - c_right);
    const Real field = per_path * (y(left + kElectrolyte) - y(right + kElectrolyte) -
                                   kDiffusionVoltage * log(c_left / c_right));
    const Real conductance = per_path * conductivity.value;
    return {diffusivity.value * gradient,
            0.5 * diffusivity.slope * gradient + per_path * diffusivity.value,
            0.5 * diffusivity.slope * gradient - per_path * diffusivity.value,
            conductivity.value * field,
            0.5 * conductivity.slope * field - kDiffusionVoltage * conductance / c_left,
            0.5 * conductivity.slope * field + kDiffusionVoltage * conductance / c_right,
            conductance};
  }

  // Returns j = 2 j0 sinh(F overpotential / 2RT), where j0 is the exchange current.
  template <class Real, class State>
  SUNGPU_HOST_DEVICE Reaction<Real> reaction(int volume, const State& y) const {
    const int first = first_unknown(volume), outer = outer_shell(volume);
    const Real c = y(first + kSalt);
    const Real x = kOuterWeight * y(outer) + kNextWeight * y(outer - 1);
    const Sloped<Real> at_rest =
        in_anode(volume) ? lg_m50::anode_potential(x) : lg_m50::cathode_potential(x);
    const Real overpotential = y(first + kSolid) - y(first + kElectrolyte) - at_rest.value;
    const Real forward = exp(0.5 / kThermalVoltage * overpotential);
    const Real backward = 1 / forward;

    const Real scale = electrode(volume).exchange * sqrt(c);
    const Sloped<Real> sites = smooth_root(x * (1 - x));
    const Real current = scale * sites.value * (forward - backward);
    const Real by_solid = scale * sites.value * (forward + backward) * (0.5 / kThermalVoltage);
    return {current, 0.5 * current / c, by_solid,
            scale * sites.slope * (1 - 2 * x) * (forward - backward) - by_solid * at_rest.slope};
  }

  // Returns sqrt(s) where s is well above 1e-4. A fast discharge fills some surfaces to the brim,
  // where the true root has an infinite slope. This one passes through zero with a finite slope.
  template <class Real>
  SUNGPU_HOST_DEVICE static Sloped<Real> smooth_root(const Real& s) {
    const Real square = s * s + 1e-8;
    const Real factor = 1 / sqrt(sqrt(square));
    return {s * factor, factor * (1 - 0.5 * s * s / square)};
  }

  // Returns the net current that enters a volume's solid from its neighbours and its collector.
  template <class Real, class State>
  SUNGPU_HOST_DEVICE Real electronic_inflow(int volume, const Real& current, const State& y) const {
    const Real here = y(first_unknown(volume) + kSolid);
    Real drop = volume == 0 ? -2 * here : Real(0);  // The collector is half a width away.
    if (has_solid(volume - 1)) drop = drop + (y(first_unknown(volume - 1) + kSolid) - here);
    if (has_solid(volume + 1)) drop = drop + (y(first_unknown(volume + 1) + kSolid) - here);
    const Real inflow = electrode(volume).conductance * drop;
    return volume + 1 == parts() ? inflow - 1 / lg_m50::kArea * current : inflow;
  }

  // Puts a row's entries in the columns of the two outer shells, given its slope by the surface.
  template <class Real, class Put>
  SUNGPU_HOST_DEVICE void surface_entries(int row, int volume, const Real& slope, Put& put) const {
    put(row, outer_shell(volume) - 1, kNextWeight * slope);
    put(row, outer_shell(volume), kOuterWeight * slope);
  }

  template <class Real, class Put>
  SUNGPU_HOST_DEVICE void salt_row(int volume, const Face<Real>& left, const Face<Real>& right,
                                   const Reaction<Real>& j, Put& put) const {
    const int first = first_unknown(volume), row = first + kSalt;
    const double gain = pores(volume).gain, source = gain * kSaltPerCharge;
    if (volume > 0) put(row, first_unknown(volume - 1) + kSalt, gain * left.salt_by_left);
    put(row, row, gain * (left.salt_by_right - right.salt_by_left) + source * j.by_salt);
    if (has_solid(volume)) {
      put(row, first + kElectrolyte, -source * j.by_solid);
      put(row, first + kSolid, source * j.by_solid);
      surface_entries(row, volume, source * j.by_surface, put);
    }
    if (volume + 1 < parts()) {
      put(row, first_unknown(volume + 1) + kSalt, -gain * right.salt_by_right);
    }
  }

  template <class Real, class Put>
  SUNGPU_HOST_DEVICE void electrolyte_row(int volume, const Face<Real>& left,
                                          const Face<Real>& right, const Reaction<Real>& j,
                                          Put& put) const {
    const int first = first_unknown(volume), row = first + kElectrolyte;
    if (volume > 0) {
      put(row, first_unknown(volume - 1) + kSalt, left.current_by_left);
      put(row, first_unknown(volume - 1) + kElectrolyte, left.conductance);
    }
    put(row, first + kSalt, left.current_by_right - right.current_by_left + j.by_salt);
    put(row, row, -left.conductance - right.conductance - j.by_solid);
    if (has_solid(volume)) {
      put(row, first + kSolid, j.by_solid);
      surface_entries(row, volume, j.by_surface, put);
    }
    if (volume + 1 < parts()) {
      put(row, first_unknown(volume + 1) + kSalt, -right.current_by_right);
      put(row, first_unknown(volume + 1) + kElectrolyte, right.conductance);
    }
  }

  template <class Real, class Put>
  SUNGPU_HOST_DEVICE void solid_row(int volume, const Reaction<Real>& j, Put& put) const {
    const int first = first_unknown(volume), row = first + kSolid;
    const double conductance = electrode(volume).conductance;
    const double left = volume == 0 ? 2 * conductance : has_solid(volume - 1) ? conductance : 0;
    const double right = has_solid(volume + 1) ? conductance : 0;
    if (has_solid(volume - 1)) put(row, first_unknown(volume - 1) + kSolid, left);
    put(row, first + kSalt, -j.by_salt);
    put(row, first + kElectrolyte, j.by_solid);
    put(row, row, -left - right - j.by_solid);
    surface_entries(row, volume, -j.by_surface, put);
    if (has_solid(volume + 1)) put(row, first_unknown(volume + 1) + kSolid, right);
  }

  template <class Real, class Put>
  SUNGPU_HOST_DEVICE void particle_rows(int volume, const Reaction<Real>& j, Put& put) const {
    const int first = first_unknown(volume), outer = outer_shell(volume);
    const Electrode& e = electrode(volume);
    const double source = -e.filling * e.particle.outer_gain();
    const double coupling = e.particle.outer_coupling();
    e.particle.inner_jacobian(first + kParticle, put);
    put(outer, first + kSalt, source * j.by_salt);
    put(outer, first + kElectrolyte, -source * j.by_solid);
    put(outer, first + kSolid, source * j.by_solid);
    put(outer, outer - 1, kNextWeight * source * j.by_surface + coupling);
    put(outer, outer, kOuterWeight * source * j.by_surface - coupling);
  }

  int volumes_, shells_;
  Pores anode_pores_, separator_pores_, cathode_pores_;
  Electrode anode_, cathode_;
};

}  // namespace battery
