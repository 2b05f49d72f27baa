#pragma once

#include <memory>
#include <strutwork/core/forces.hpp>
#include <strutwork/io/robot_file.hpp>

namespace strutwork::c {

/// A robot of any kind, and the state of one motion. What a kind lacks is `bad_input`.
class Session {
 public:
  virtual ~Session() = default;

  virtual PoseResult fk(const Joints& q, bool track) noexcept = 0;
  virtual JointResult ik(const Pose& pose, bool track) noexcept = 0;
  virtual ForceResult dynamics(const Pose& /*pose*/, const Vector6& /*velocity*/,
                               const Vector6& /*acceleration*/,
                               const Vector6& /*wrench*/) noexcept {
    return {};
  }
  virtual ForceResult joint_dynamics(const Joints& /*q*/, const Joints& /*qd*/,
                                     const Joints& /*qdd*/, const Vector6& /*wrench*/) noexcept {
    return {};
  }

  /// These throw Error, and then change nothing.
  virtual void start_at_pose(const Pose& pose) = 0;
  virtual void start_at_joints(const Joints& q) = 0;
  virtual void set_aim(Aim aim);
};

std::unique_ptr<Session> make_session(const Robot& robot);

}  // namespace strutwork::c
