// The example of Do et al. (2019): the planar 3RRR, as seven joints and two loops, carries its
// platform round a circle. This prints the three torques, and by how much the joint angles that
// were found miss the three equations of the path.
#include <cmath>
#include <cstdio>
#include <strutwork/io/robot_file.hpp>
#include <strutwork/mechanism/solver.hpp>

using namespace strutwork;

int main() {
  MechanismSolver solver(std::get<Mechanism>(load_example("do-3rrr-mechanism").robot));
  const double w = M_PI / 3, radius = 0.15, swing = M_PI / 8, step = 0.1;
  const Vector3 centre(0.6294228634059948, 0.8196152422706632, 0);

  std::puts("t,tau1,tau2,tau3,residual_x,residual_y,residual_rz");
  double worst = 0;
  for (int sample = 0; sample <= 60; ++sample) {
    const double t = sample * step, c = std::cos(w * t), s = std::sin(w * t), rz = swing * (1 - s);
    const Pose pose{centre + radius * Vector3(c, s, 0), from_rotation_vector({0, 0, rz})};
    const Vector6 velocity = w * Vector6(-radius * s, radius * c, 0, 0, 0, -swing * c);
    const Vector6 acceleration = w * w * Vector6(-radius * c, -radius * s, 0, 0, 0, swing * s);

    solver.anticipate(step);
    const ForceResult result = solver.inverse_dynamics(pose, velocity, acceleration);
    if (!result.ok()) return 1;

    // The first chain's three angles place the platform's centre.
    const std::vector<double>& q = solver.configuration().q;
    const double rod = q[0] + q[1], platform = rod + q[2], corner = platform + M_PI / 4;
    const double reach = 0.3 * std::sqrt(2);
    const Vector3 miss(
        0.3 * std::cos(q[0]) + 0.6 * std::cos(rod) + reach * std::cos(corner) - pose.position.x(),
        0.3 * std::sin(q[0]) + 0.6 * std::sin(rod) + reach * std::sin(corner) - pose.position.y(),
        platform - rz);
    worst = std::max(worst, miss.norm());
    std::printf("%.1f,%.9f,%.9f,%.9f,%.1e,%.1e,%.1e\n", t, result.tau[0], result.tau[1],
                result.tau[2], miss[0], miss[1], miss[2]);
  }
  return worst < 1e-12 ? 0 : 1;
}
