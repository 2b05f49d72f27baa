#include <strutwork/core/error.hpp>
#include <strutwork/platform/dynamics.hpp>
#include <strutwork/platform/tracker.hpp>

#include "core/parallel.hpp"
#include "io/solve/dynamics_rows.hpp"
#include "io/table/wrench_columns.hpp"

namespace strutwork {
namespace {

class PlatformRows {
 public:
  PlatformRows(const Platform& platform, DynamicsSettings settings)
      : dynamics_(platform.with_rounding(settings.rounding.q)), settings_(std::move(settings)) {}

  Columns extra_columns() const {
    Columns columns;
    const auto add = [&](const Columns& more) {
      columns.insert(columns.end(), more.begin(), more.end());
    };
    if (settings_.extras.mass_matrix) add(mass_matrix_columns(settings_.layout, false));
    if (!settings_.extras.reactions) return columns;
    for (const Column& leg : settings_.layout.columns(Quantity::q)) {
      add(wrench_columns(leg.name + "_base_"));
      add(wrench_columns(leg.name + "_elbow_", 3));
      add(wrench_columns(leg.name + "_platform_", 3));
    }
    return columns;
  }

  void operator()(const MotionRows& motion, const ForceRows& rows, std::span<double> extra) {
    if (!motion.poses.empty()) {
      solve(motion, rows, extra);
      if (settings_.motion) continue_cranks(motion, rows);
      return;
    }
    MotionRows posed = motion;
    const std::vector<Outcome> found = find_poses(posed);
    solve(posed, rows, extra);
    for (std::size_t row = 0; row < motion.count; ++row) {
      if (!found[row].ok() && (!found[row].solved() || rows.outcomes[row].solved())) {
        rows.outcomes[row] = found[row];
      }
    }
    if (!rows.q.empty()) std::ranges::copy(motion.q, rows.q.begin());
  }

 private:
  const Platform& platform() const { return dynamics_.platform(); }

  void solve(const MotionRows& motion, const ForceRows& rows, std::span<double> extra) const {
    dynamics_.inverse(motion.samples(), rows, settings_.execution);
    if (extra.empty()) return;
    for_each_row(motion.count, settings_.execution, [&](std::size_t row) {
      if (rows.outcomes[row].solved())
        put_extras(motion, row, &extra[extra.size() / motion.count * row]);
    });
  }

  void put_extras(const MotionRows& motion, std::size_t row, double* next) const {
    if (settings_.extras.mass_matrix) {
      next = put_task_mass_matrix(dynamics_.mass_matrix(motion.poses[row]), settings_.layout, next);
    }
    if (!settings_.extras.reactions) return;
    const ReactionResult result = dynamics_.reactions(
        motion.poses[row], motion.velocity[row], motion.acceleration[row], motion.wrenches[row]);
    for (const LegReaction& leg : std::span(result.legs).first(platform().joint_count())) {
      for (const Vector3& part :
           {leg.base_force, leg.base_moment, leg.elbow_force, leg.platform_force}) {
        next = put_values(part, next);
      }
    }
  }

  /// Gives each crank the turn nearest its last one.
  void continue_cranks(const MotionRows& motion, const ForceRows& rows) {
    if (std::ranges::none_of(settings_.layout.joints, &TableJoint::rotary)) return;
    for (std::size_t row = 0; row < motion.count; ++row) {
      if (!rows.outcomes[row].solved()) continue;
      const Pose& pose = motion.poses[row];
      const JointResult joints =
          last_q_.size() > 0 ? platform().ik(pose, last_q_) : platform().ik(pose);
      last_q_ = joints.q;
      if (!joints.ok()) rows.outcomes[row].status = joints.status;
      if (!rows.q.empty()) put_values(last_q_, &rows.q[row * last_q_.size()]);
    }
  }

  /// Fills in the poses and their rates from the joints' motion.
  std::vector<Outcome> find_poses(MotionRows& motion) {
    if (!platform().spec().home) throw Error("the robot has no home, so the table must give poses");
    std::vector<Outcome> outcomes(motion.count);
    motion.poses.resize(motion.count);
    if (settings_.motion) {
      if (!tracker_) tracker_.emplace(platform());
      tracker_->update(motion.q, motion.poses, outcomes);
    } else {
      platform().fk(motion.q, motion.poses, outcomes, {}, settings_.execution);
    }
    motion.velocity.resize(motion.count);
    motion.acceleration.resize(motion.count);
    for_each_row(motion.count, settings_.execution, [&](std::size_t row) {
      const PoseRates rates =
          platform().pose_rates(motion.poses[row], motion.row(motion.q, row),
                                motion.row(motion.qd, row), motion.row(motion.qdd, row));
      const bool rates_fail = !Outcome{rates.status}.solved() || outcomes[row].suspect >= 0;
      if (outcomes[row].solved() && rates_fail) {
        outcomes[row] = {outcomes[row].suspect >= 0 ? Status::inconsistent : rates.status};
        motion.poses[row] = Pose::invalid();
      }
      motion.velocity[row] = rates.velocity;
      motion.acceleration[row] = rates.acceleration;
    });
    return outcomes;
  }

  PlatformDynamics dynamics_;
  DynamicsSettings settings_;
  std::optional<PlatformTracker> tracker_;
  JointVector last_q_;
};

}  // namespace

RowDynamics row_dynamics(const Platform& platform, const DynamicsSettings& settings) {
  const PlatformRows rows(platform, settings);
  return {rows.extra_columns(), rows};
}

}  // namespace strutwork
