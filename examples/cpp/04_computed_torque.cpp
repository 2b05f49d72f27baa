// The control loop that Tran and Vu (2019) propose: a hexapod under task-space computed-torque
// control, with forward kinematics on noisy leg sensors in the feedback.
#include <cstdio>
#include <numbers>
#include <random>
#include <strutwork/io/robot_file.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/tracker.hpp>

using namespace strutwork;

namespace {

constexpr double period = 1e-3;  // Of the controller, in seconds.

struct State {
  Pose pose;
  Vector6 velocity = Vector6::Zero();
  Vector6 acceleration = Vector6::Zero();

  void advance(double time) {
    pose = displaced(pose, velocity * time + acceleration * (time * time / 2));
    velocity += acceleration * time;
  }
};

/// A sway and a tilt that start from rest.
State reference(const Pose& home, double t) {
  const Vector6 amplitude(0.04, -0.03, 0.02, 0.03, 0.02, -0.05);
  const double omega = std::numbers::pi;
  return {displaced(home, amplitude * (1 - std::cos(omega * t))),
          amplitude * omega * std::sin(omega * t), amplitude * omega * omega * std::cos(omega * t)};
}

/// Stands in for the real machine, whose payload is 2% heavier than the controller believes.
class Machine {
 public:
  Machine(const Platform& model, const Pose& start) : dynamics_(heavier(model)), state_{start} {}

  const Pose& pose() const { return state_.pose; }

  JointVector read_sensors() {
    const Platform& platform = dynamics_.platform();
    JointVector q = platform.ik(state_.pose).q;
    for (int i = 0; i < q.size(); ++i) {
      q[i] += platform.spec().legs[i].noise.value_or(0) * normal_(engine_);
    }
    return q;
  }

  void drive(const JointVector& tau) {
    state_.acceleration = dynamics_.forward(state_.pose, state_.velocity, tau).acceleration;
    state_.advance(period);
  }

 private:
  static Platform heavier(const Platform& model) {
    PlatformSpec spec = model.spec();
    spec.bodies[0].mass *= 1.02;
    return Platform(spec);
  }

  PlatformDynamics dynamics_;
  State state_;
  std::mt19937 engine_;
  std::normal_distribution<double> normal_;
};

/// Nothing in update() allocates or takes a lock.
class Controller {
 public:
  Controller(const Platform& model, const Pose& start)
      : tracker_(model, {.guess = start}), dynamics_(model), estimate_{start} {}

  ForceResult update(const JointVector& readings, const State& wanted) {
    // An observer gives the velocity. It coasts through a reading that cannot be used.
    constexpr double observer = 200, bandwidth = 60;  // In rad/s; both are critically damped.
    if (const PoseResult measured = tracker_.update(readings); measured.ok()) {
      const Vector6 surprise = difference(measured.pose, estimate_.pose);
      estimate_.pose = displaced(estimate_.pose, surprise * (2 * observer * period));
      estimate_.velocity += surprise * (observer * observer * period);
    }
    estimate_.acceleration = wanted.acceleration +
                             2 * bandwidth * (wanted.velocity - estimate_.velocity) +
                             bandwidth * bandwidth * difference(wanted.pose, estimate_.pose);
    ForceResult forces =
        dynamics_.inverse(estimate_.pose, estimate_.velocity, estimate_.acceleration);
    estimate_.advance(period);
    return forces;
  }

 private:
  PlatformTracker tracker_;
  PlatformDynamics dynamics_;
  State estimate_;
};

}  // namespace

int main() {
  const Platform hexapod = std::get<Platform>(load_example("tran-vu").robot);
  const Pose home = hexapod.spec().home.value();
  Machine machine(hexapod, home);
  Controller controller(hexapod, home);

  double worst_offset = 0, worst_turn = 0, peak_force = 0;
  for (int step = 0; step < 4000; ++step) {
    const State wanted = reference(home, step * period);
    const Vector6 error = difference(wanted.pose, machine.pose());
    const ForceResult forces = controller.update(machine.read_sensors(), wanted);
    if (!forces.ok() || !error.allFinite()) {
      std::printf("stopped at step %d: %s\n", step, to_string(forces.status).data());
      return 1;
    }
    machine.drive(forces.tau);
    worst_offset = std::max(worst_offset, error.head<3>().norm());
    worst_turn = std::max(worst_turn, error.tail<3>().norm());
    peak_force = std::max(peak_force, forces.tau.cwiseAbs().maxCoeff());
  }
  std::printf("worst tracking error %.3f mm and %.3f mrad; peak force %.0f N\n", 1e3 * worst_offset,
              1e3 * worst_turn, peak_force);
  return worst_offset < 2e-4 && worst_turn < 2e-4 ? 0 : 1;
}
