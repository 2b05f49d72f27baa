#include "peers/kdl.hpp"

#include "core/scalar.hpp"
#include "support/arms.hpp"

namespace strutwork::bench {
namespace {

KDL::Vector to_kdl(const Vector3& v) { return {v.x(), v.y(), v.z()}; }

KDL::Frame to_kdl(const Pose& pose) {
  const Quaternion& q = pose.orientation;
  return {KDL::Rotation::Quaternion(q.x(), q.y(), q.z(), q.w()), to_kdl(pose.position)};
}

/// One segment a joint, with the fixed links merged in, which is KDL's quickest form.
KDL::Chain to_kdl(const Arm& arm) {
  const std::vector<Pose> frames = arm.link_poses(JointVector::Zero(arm.joint_count()));
  KDL::Chain chain;
  Pose last;
  for (int j = 0; j < arm.joint_count(); ++j) {
    const Pose& here = frames[arm.joint_links()[j]];
    const Pose& end = j + 1 < arm.joint_count() ? here : frames[arm.tip_link()];
    const Pose origin = last.inverse() * here;
    const KDL::Joint joint(to_kdl(origin.position), to_kdl(origin.orientation * arm.joint(j).axis),
                           arm.is_rotary(j) ? KDL::Joint::RotAxis : KDL::Joint::TransAxis);
    chain.addSegment(KDL::Segment(joint, to_kdl(last.inverse() * end)));
    last = here;
  }
  return chain;
}

}  // namespace

KdlWithRestarts::KdlWithRestarts(const Arm& arm, double tolerance)
    : arm_(arm), chain_(to_kdl(arm)), solver_(chain_, Vector6::Ones(), tolerance) {}

std::optional<JointVector> KdlWithRestarts::ik(const Pose& target, Random& random) {
  constexpr int most_starts = 100;
  const KDL::Frame goal = to_kdl(target);
  KDL::JntArray start(arm_.joint_count()), found(arm_.joint_count());
  for (int i = 0; i < most_starts; ++i) {
    start.data = test::random_joints(arm_, random);
    if (solver_.CartToJnt(start, goal, found) != KDL::SolverI::E_NOERROR) continue;
    for (int j = 0; j < arm_.joint_count(); ++j) {
      const Range range = test::sampled_range(arm_, j);
      if (arm_.is_rotary(j)) found(j) = nearest_turn(found(j), (range.lower + range.upper) / 2);
    }
    if (test::within_limits(arm_, found.data)) return found.data;
  }
  return std::nullopt;
}

}  // namespace strutwork::bench
