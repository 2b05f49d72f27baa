// The C++ side of python.py, which loads it with ctypes and times it as it times the package.
#include <functional>
#include <map>
#include <strutwork/io/robot_file.hpp>
#include <strutwork/platform/dynamics.hpp>

#include "peers/genhexkins.hpp"

namespace strutwork::bench {
namespace {

/// Joint values and their poses, with outputs that are allocated once, as a C++ caller's would be.
struct Batch {
  Batch(const char* path, const double* values, std::size_t count)
      : robot(load_robot(path).robot), poses(count), outcomes(count) {
    const int joints = std::visit([](const auto& model) { return model.joint_count(); }, robot);
    q.assign(values, values + count * joints);
    found = qd = qdd = tau = q;
    fk();
    for (const Pose& pose : poses) matrices.push_back(pose.matrix());
  }

  void fk() {
    if (const auto* arm = std::get_if<Arm>(&robot)) return arm->fk(q, poses, outcomes, {1});
    std::get<Platform>(robot).fk(q, poses, outcomes, {}, {1});
  }

  void ik() {
    if (const auto* arm = std::get_if<Arm>(&robot)) return arm->ik(poses, found, outcomes, {}, {1});
    std::get<Platform>(robot).ik(poses, found, outcomes, {1});
  }

  void ik_from_matrices() {
    std::ranges::transform(matrices, poses.begin(), Pose::from_matrix);
    ik();
  }

  void dynamics() {
    const PlatformDynamics model(std::get<Platform>(robot));
    model.inverse({poses}, {outcomes, tau, found, qd, qdd}, {1});
  }

  /// From LinuxCNC's home, on its default geometry.
  void genhexkins() {
    static const Genhexkins peer;
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      Genhexkins::Joints inches{};
      for (int leg = 0; leg < 6; ++leg) inches[leg] = q[6 * row + leg] / 0.0254;
      Genhexkins::Pose pose{0, 0, 20};
      outcomes[row].status = peer.forward(inches, pose) ? Status::ok : Status::no_convergence;
    }
  }

  Robot robot;
  std::vector<double> q, found, qd, qdd, tau;
  std::vector<Pose> poses;
  std::vector<Matrix4> matrices;
  std::vector<Outcome> outcomes;
};

std::optional<Batch> batch;

}  // namespace

extern "C" void prepare(const char* path, const double* q, int count) {
  batch.emplace(path, q, count);
}

extern "C" void run(const char* work) {
  static const std::map<std::string_view, void (Batch::*)()> works{
      {"fk", &Batch::fk},
      {"ik", &Batch::ik},
      {"ik_from_matrices", &Batch::ik_from_matrices},
      {"dynamics", &Batch::dynamics},
      {"genhexkins", &Batch::genhexkins}};
  std::invoke(works.at(work), batch.value());
}

extern "C" int count_solved() {
  return static_cast<int>(std::ranges::count_if(batch.value().outcomes, &Outcome::solved));
}

}  // namespace strutwork::bench
