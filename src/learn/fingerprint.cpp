#include "learn/fingerprint.hpp"

#include <strutwork/core/error.hpp>

#include "platform/model.hpp"

namespace strutwork {
namespace {

void append_vector(Fingerprint& print, const Vector3& vector) {
  print.insert(print.end(), vector.begin(), vector.end());
}

[[noreturn]] void refuse_robot(const std::string& difference) {
  throw Error("the network was trained for another robot: " + difference);
}

/// The first entry that differs by more than rounding, or 0. Entry 0 is the number of joints.
std::size_t first_difference(const Fingerprint& own, const Fingerprint& trained,
                             const std::string& parts) {
  require_well_formed(!trained.empty() && trained[0] >= 1 && trained[0] <= max_joints,
                      "fingerprint");
  if (trained[0] != own[0]) {
    refuse_robot("that one has " + std::to_string(static_cast<int>(trained[0])) + " " + parts +
                 ", and this one " + std::to_string(static_cast<int>(own[0])));
  }
  require_well_formed(trained.size() == own.size(), "fingerprint");
  for (std::size_t i = 1; i < own.size(); ++i) {
    if (!(abs(own[i] - trained[i]) <= 1e-9 * (1 + abs(own[i])))) return i;
  }
  return 0;
}

}  // namespace

Fingerprint fingerprint(const Platform& platform) {
  Fingerprint print{static_cast<double>(platform.joint_count()),
                    static_cast<double>(platform.spec().motion)};
  for (int i = 0; i < platform.joint_count(); ++i) {
    const LegGeometry& leg = platform.model().geometry.legs[i];
    print.insert(print.end(),
                 {static_cast<double>(leg.kind), leg.rod, leg.branch, leg.sign, leg.zero});
    for (const Vec3<double>& vector : {leg.base, leg.axis, leg.arm}) {
      append_vector(print, {vector.x, vector.y, vector.z});
    }
    append_vector(print, platform.spec().legs[i].platform);
  }
  return print;
}

// The tool's frame at a few unrelated joint values, which is the same however the arm is written.
Fingerprint fingerprint(const Arm& arm) {
  const int joints = arm.joint_count();
  Fingerprint print{static_cast<double>(joints)};
  JointVector q(joints);
  for (int probe = 1; probe <= joints + 2; ++probe) {
    for (int j = 0; j < joints; ++j) q[j] = std::sin(probe * probe * (j + 1) + j);
    const Pose pose = arm.fk(q).pose;
    append_vector(print, pose.position);
    append_vector(print, pose.orientation * Vector3::UnitX());
    append_vector(print, pose.orientation * Vector3::UnitZ());
  }
  return print;
}

void require_fingerprint(const Platform& platform, const Fingerprint& trained) {
  const Fingerprint own = fingerprint(platform);
  const std::size_t entry = first_difference(own, trained, "legs");
  if (entry == 0) return;
  if (entry == 1) refuse_robot("its platform has other freedoms");
  const std::size_t leg = (entry - 2) * platform.joint_count() / (own.size() - 2);
  refuse_robot("the geometry of leg " + std::to_string(leg + 1) + " differs");
}

void require_fingerprint(const Arm& arm, const Fingerprint& trained) {
  if (first_difference(fingerprint(arm), trained, "joints") != 0) {
    refuse_robot("the geometry of its chain or tool differs");
  }
}

void require_well_formed(bool holds, const char* what) {
  if (!holds) throw Error(std::string("the network is malformed: see its ") + what);
}

}  // namespace strutwork
