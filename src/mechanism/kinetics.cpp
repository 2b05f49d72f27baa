#include "mechanism/kinetics.hpp"

#include "core/friction.hpp"
#include "core/least_norm.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

/// LU factors of the drives' speeds for each given coordinate, with every coordinate and every
/// drive scaled alike, so that a small pivot means that the drives are losing their hold.
class DriveMap {
 public:
  explicit DriveMap(Chart& chart)
      : drives_(std::ssize(chart.model().drives)), count_(chart.plan().given) {
    const Linkage& linkage = chart.linkage();
    for (int k = 0; k < count_; ++k)
      units_[k] = 1 / linkage.row_weights[chart.plan().coordinates[k]];
    for (int i = 0; i < drives_; ++i) {
      const int joint = chart.model().drives[i];
      weights_[i] = linkage.joint_weights[joint];
      order_[i] = i;
      for (int k = 0; k < count_; ++k) {
        rows_[i][k] =
            chart.work().basis_entry(joint, first_coordinate_lane + k) * units_[k] * weights_[i];
      }
    }
  }

  /// False if the drive forces would be magnified too much.
  bool factor() {
    for (int k = 0; k < count_; ++k) {
      int best = k;
      double largest = 0;
      for (int i = k; i < drives_; ++i) {
        const double size = std::abs(rows_[order_[i]][k]);
        best = size > largest ? i : best;
        largest = max(size, largest);
      }
      if (!(largest * max_magnification > 1)) return false;
      std::swap(order_[k], order_[best]);
      double* pivot = rows_[order_[k]];
      pivot[k] = 1 / pivot[k];
      for (int i = k + 1; i < drives_; ++i) {
        double* row = rows_[order_[i]];
        const double multiplier = row[k] *= pivot[k];
        for (int c = k + 1; c < count_; ++c) row[c] -= multiplier * pivot[c];
      }
    }
    return true;
  }

  /// With as many drives as coordinates, the forces that carry `load`.
  void solve(const JointVector& load, JointVector& tau) const {
    double x[max_joints];
    for (int k = 0; k < count_; ++k) {
      double sum = load[k] * units_[k];
      for (int i = 0; i < k; ++i) sum -= rows_[order_[i]][k] * x[i];
      x[k] = sum * rows_[order_[k]][k];
    }
    for (int k = count_ - 1; k >= 0; --k) {
      for (int i = k + 1; i < count_; ++i) x[k] -= rows_[order_[i]][k] * x[i];
      tau[order_[k]] = x[k] * weights_[order_[k]];
    }
  }

 private:
  int drives_, count_;
  double rows_[max_joints][max_joints], units_[max_joints], weights_[max_joints];
  int order_[max_joints];
};

Status share_among_drives(Chart& chart, const JointVector& load, JointVector& tau) {
  const MechanismModel& model = chart.model();
  const int drives = std::ssize(model.drives), count = load.size();
  if (chart.given() == Given::drives && drives == count) {
    tau = load;
    return Status::ok;
  }
  DriveMap map(chart);
  if (drives < count || !map.factor()) return Status::singular;
  if (drives == count) {
    tau.resize(drives);
    map.solve(load, tau);
    return Status::ok;
  }
  JointMatrix speeds(drives, count);
  for (int k = 0; k < count; ++k) {
    for (int i = 0; i < drives; ++i) {
      speeds(i, k) = chart.work().basis_entry(model.drives[i], first_coordinate_lane + k);
    }
  }
  return least_norm_forces(speeds, load, model.force_limits, tau);
}

}  // namespace

Kinetics::Kinetics(const Linkage& linkage)
    : momenta_(linkage.joints, linkage.joints),
      free_mass_(linkage.joints),
      forces_(linkage.joints),
      joints_(linkage.joints),
      amounts_(linkage.joints) {}

void Kinetics::momentum(Chart& chart, int coordinate, double* joints) noexcept {
  std::fill(joints_.begin(), joints_.end(), 0.0);
  chart.add_basis(coordinate, 1, joints_.data());
  chart.model().kernels->inertial_forces(chart.linkage(), chart.work(), joints_.data(), joints);
}

int Kinetics::weigh_free(Chart& chart) noexcept {
  const int first = chart.plan().given, count = chart.plan().free;
  for (int k = 0; k < count; ++k) momentum(chart, first + k, &momenta_(0, k));
  return free_mass_.factor(
      count, [&](int a, int b) { return chart.project(first + a, &momenta_(0, b)); },
      [&](int k) {
        return chart.model().negligible_inertia *
               square(chart.work().peak(first_coordinate_lane + first + k));
      });
}

void Kinetics::accelerate_free(Chart& chart, const double* forces, double* qdd) noexcept {
  const int first = chart.plan().given, count = chart.plan().free;
  for (int k = 0; k < count; ++k) amounts_[k] = chart.project(first + k, forces);
  free_mass_.solve(amounts_.data());
  for (int k = 0; k < count; ++k) chart.add_basis(first + k, amounts_[k], qdd);
}

/// Adds to each given coordinate's basis vector the idle motion that leaves it the least kinetic
/// energy. The drives then do not feel how the idle freedoms accelerate.
void Kinetics::isolate_idle(Chart& chart) noexcept {
  const int given = chart.plan().given, idle = chart.plan().free;
  if (idle == 0 || idle != chart.model().mobility.idle) return;
  weigh_free(chart);
  for (int k = 0; k < given; ++k) {
    for (int i = 0; i < idle; ++i) amounts_[i] = chart.project(k, &momenta_(0, i));
    free_mass_.solve(amounts_.data());
    std::fill(joints_.begin(), joints_.end(), 0.0);
    for (int i = 0; i < idle; ++i) chart.add_basis(given + i, amounts_[i], joints_.data());
    for (int j = 0; j < chart.linkage().joints; ++j) {
      chart.work().basis_entry(j, first_coordinate_lane + k) -= joints_[j];
    }
  }
}

Status Kinetics::set_speeds(Chart& chart, const double* speeds) noexcept {
  if (!chart.regular()) return Status::singular;
  isolate_idle(chart);
  return chart.set_speeds(speeds) ? Status::ok : chart.disagreement();
}

Status Kinetics::drive_forces(Chart& chart, const Vector6& wrench, JointVector& tau) noexcept {
  const Mobility& mobility = chart.model().mobility;
  if (mobility.undriven > 0 || chart.plan().free != mobility.idle) return Status::singular;
  tree_forces(chart, wrench, forces_.data());
  JointVector load(chart.plan().given);
  for (int k = 0; k < load.size(); ++k) load[k] = chart.project(k, forces_.data());
  if (mobility.idle > 0) {
    for (double& force : forces_) force = -force;
    accelerate_free(chart, forces_.data(), chart.work().qdd.data());
  }
  return share_among_drives(chart, load, tau);
}

Matrix Kinetics::mass_matrix(Chart& chart, int size) {
  isolate_idle(chart);
  Matrix mass = Matrix::Zero(size, size);
  for (int a = 0; a < chart.plan().given; ++a) {
    momentum(chart, a, forces_.data());
    for (int b = 0; b <= a; ++b) {
      mass(chart.slot(a), chart.slot(b)) = mass(chart.slot(b), chart.slot(a)) =
          chart.project(b, forces_.data());
    }
  }
  return mass;
}

void tree_forces(Chart& chart, const Vector6& wrench, double* forces) noexcept {
  const SpatialVector applied{{wrench[0], wrench[1], wrench[2]}, {wrench[3], wrench[4], wrench[5]}};
  chart.model().kernels->tree_forces(chart.linkage(), chart.work(), chart.work().qdd.data(),
                                     applied, forces);
}

double total_energy(Chart& chart) noexcept {
  const Linkage& linkage = chart.linkage();
  double energy = 0;
  for (int j = 0; j < linkage.joints; ++j) {
    const Node& node = linkage.nodes[j];
    const NodeState& state = chart.work().nodes[j];
    const Vec3<double> com = state.frame.point + state.frame.axes * node.com;
    const Vec3<double> spin = transposed_times(state.frame.axes, state.velocity.angular);
    energy += (node.mass * squared_norm(at_point(state.velocity, com)) +
               dot(spin, node.inertia * spin) + node.rotor_inertia * square(chart.work().qd[j])) /
                  2 -
              node.mass * dot(linkage.gravity, com);
  }
  return energy;
}

double dissipated_power(Chart& chart) noexcept {
  const Linkage& linkage = chart.linkage();
  double power = 0;
  for (int j = 0; j < linkage.joints; ++j) {
    const double speed = chart.work().qd[j];
    power += speed * friction_force(linkage.nodes[j].damping, linkage.nodes[j].friction, speed);
  }
  for (const NodeDamper& damper : linkage.dampers) {
    power += damper.damping * squared_norm(resisted_spin(damper, chart.work().nodes.data()));
  }
  return power;
}

}  // namespace strutwork
