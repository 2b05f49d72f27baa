#include "c/session.hpp"

#include <strutwork/arm/to_mechanism.hpp>
#include <strutwork/arm/tracker.hpp>
#include <strutwork/core/error.hpp>
#include <strutwork/mechanism/solver.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/tracker.hpp>

#include "core/start.hpp"

namespace strutwork::c {
namespace {

class PlatformSession : public Session {
 public:
  explicit PlatformSession(const Platform& platform) : platform_(platform) {
    if (platform.spec().home) tracker_.emplace(platform);
    try {
      dynamics_.emplace(platform);
    } catch (const PartError&) {
      // Its bodies are unusable, which does not stop its kinematics.
    }
  }

  PoseResult fk(const Joints& q, bool track) noexcept override {
    return track && tracker_ ? tracker_->update(q) : platform_.fk(q, options_);
  }

  JointResult ik(const Pose& pose, bool track) noexcept override {
    JointResult result = track && q_.size() > 0 ? platform_.ik(pose, q_) : platform_.ik(pose);
    if (track && result.solved()) q_ = result.q;
    return result;
  }

  ForceResult dynamics(const Pose& pose, const Vector6& velocity, const Vector6& acceleration,
                       const Vector6& wrench) noexcept override {
    return dynamics_ ? dynamics_->inverse(pose, velocity, acceleration, wrench) : ForceResult();
  }

  void start_at_pose(const Pose& pose) override {
    tracker_ = PlatformTracker(platform_, {.guess = pose});
    if (!platform_.spec().home) options_.guess = pose;
    q_ = platform_.ik(pose).q;
  }

  void start_at_joints(const Joints& q) override {
    if (!tracker_) throw Error("the robot has no home, so start it at a pose");
    const PoseResult found = platform_.fk(q, options_);
    require_solved_start(found);
    start_at_pose(found.pose);
    if (q.allFinite()) q_ = q;
  }

 private:
  Platform platform_;
  FkOptions options_;
  std::optional<PlatformTracker> tracker_;
  std::optional<PlatformDynamics> dynamics_;
  JointVector q_;
};

class ArmSession : public Session {
 public:
  explicit ArmSession(const Arm& arm) : arm_(arm), tracker_(arm), solver_(to_mechanism(arm)) {}

  PoseResult fk(const Joints& q, bool /*track*/) noexcept override { return arm_.fk(q); }

  JointResult ik(const Pose& pose, bool track) noexcept override {
    return track ? tracker_.update(pose) : arm_.ik(pose, options_);
  }

  ForceResult joint_dynamics(const Joints& q, const Joints& qd, const Joints& qdd,
                             const Vector6& wrench) noexcept override {
    return solver_.inverse_dynamics(q, qd, qdd, wrench);
  }

  void start_at_pose(const Pose& /*pose*/) override {
    throw Error("a pose does not say which branch an arm is on; start it at its joint values");
  }

  void start_at_joints(const Joints& q) override { require_reset(tracker_.reset(q)); }

  void set_aim(Aim aim) override {
    const IkOptions options{{aim}};
    ArmTracker tracker(arm_, options, tracker_.q());
    if (tracker_.q().size() > 0) tracker.reset(tracker_.q());
    tracker_ = tracker;
    options_ = options;
  }

 private:
  Arm arm_;
  IkOptions options_;
  ArmTracker tracker_;
  MechanismSolver solver_;
};

class MechanismSession : public Session {
 public:
  explicit MechanismSession(const Mechanism& mechanism) : motion_(mechanism), alone_(mechanism) {}

  PoseResult fk(const Joints& q, bool track) noexcept override {
    return motion_.mechanism().spec().task ? solver(track).fk(q) : PoseResult();
  }

  JointResult ik(const Pose& pose, bool track) noexcept override { return solver(track).ik(pose); }

  ForceResult dynamics(const Pose& pose, const Vector6& velocity, const Vector6& acceleration,
                       const Vector6& wrench) noexcept override {
    if (!motion_.task_fixes_drives()) return {};
    return motion_.inverse_dynamics(pose, velocity, acceleration, wrench);
  }

  ForceResult joint_dynamics(const Joints& q, const Joints& qd, const Joints& qdd,
                             const Vector6& wrench) noexcept override {
    return motion_.inverse_dynamics(q, qd, qdd, wrench);
  }

  void start_at_pose(const Pose& pose) override { continue_from(solver(false).ik(pose)); }
  void start_at_joints(const Joints& q) override { continue_from(solver(false).fk(q)); }

 private:
  MechanismSolver& solver(bool track) noexcept {
    if (track) return motion_;
    alone_.reset();
    return alone_;
  }

  void continue_from(const Outcome& alone) {
    require_solved_start(alone);
    motion_ = alone_;
  }

  MechanismSolver motion_, alone_;
};

}  // namespace

void Session::set_aim(Aim /*aim*/) { throw Error("only an arm has an aim"); }

std::unique_ptr<Session> make_session(const Robot& robot) {
  if (const auto* platform = std::get_if<Platform>(&robot))
    return std::make_unique<PlatformSession>(*platform);
  if (const auto* arm = std::get_if<Arm>(&robot)) return std::make_unique<ArmSession>(*arm);
  return std::make_unique<MechanismSession>(std::get<Mechanism>(robot));
}

}  // namespace strutwork::c
