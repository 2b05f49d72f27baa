#include <strutwork/strutwork.h>

#include <cstdio>
#include <strutwork/core/error.hpp>
#include <strutwork/io/columns.hpp>

#include "c/session.hpp"

using namespace strutwork;

struct strutwork_robot {
  explicit strutwork_robot(const RobotFile& file)
      : session(c::make_session(file.robot)),
        joint_count(static_cast<int>(table_layout(file).joints.size())),
        angles{.euler = file.euler} {}

  /// Empty for NULL.
  Eigen::Map<const Eigen::VectorXd> joints(const double* values) const noexcept {
    return {values, values ? joint_count : 0};
  }

  std::unique_ptr<c::Session> session;
  int joint_count;
  TableLayout angles;
  TableLayout quaternion{.quaternion = true};
  Outcome last;
};

namespace {

static_assert(STRUTWORK_BAD_INPUT == static_cast<int>(Status::bad_input));
static_assert(STRUTWORK_AIM_ORIENTATION == static_cast<int>(Aim::orientation));

// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 2048> last_error;

/// 0, or -1 if `work` throws.
template <class Work>
int guarded(const Work& work) noexcept {
  try {
    work();
    last_error[0] = 0;
    return 0;
  } catch (const std::exception& error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
  } catch (...) {
    std::snprintf(last_error.data(), last_error.size(), "an unknown error");
  }
  return -1;
}

template <class T>
T* required(T* pointer, const char* name) {
  if (!pointer) throw Error(std::string(name) + " is NULL");
  return pointer;
}

template <class Load>
strutwork_robot* new_robot(const Load& load) noexcept {
  strutwork_robot* robot = nullptr;
  guarded([&] { robot = std::make_unique<strutwork_robot>(load()).release(); });
  return robot;
}

LoadOptions chain(const char* base, const char* tip) { return {base ? base : "", tip ? tip : ""}; }

Pose read_pose(const strutwork_robot& robot, const double* pose) noexcept {
  return robot.quaternion.pose({pose, 7});
}

Vector6 read_vector(const double* values) noexcept {
  return values ? Vector6(Vector6::Map(values)) : Vector6::Zero();
}

void write_answer(const strutwork_robot& robot, const PoseResult& result, double* pose) noexcept {
  robot.quaternion.pose_values(result.pose, {pose, 7});
}
void write_answer(const strutwork_robot& /*robot*/, const JointResult& result, double* q) noexcept {
  std::ranges::copy(result.q, q);
}
void write_answer(const strutwork_robot& /*robot*/, const ForceResult& result,
                  double* tau) noexcept {
  std::ranges::copy(result.tau, tau);
}

/// Calls solve(session) if no pointer is NULL, and writes the answer if there is one.
template <class Solve>
strutwork_status answer(strutwork_robot* robot, const double* input, double* output,
                        const Solve& solve) noexcept {
  if (!robot) return STRUTWORK_BAD_INPUT;
  robot->last = {};
  if (!input || !output) return STRUTWORK_BAD_INPUT;
  const auto result = solve(*robot->session);
  robot->last = result;
  if (result.solved()) write_answer(*robot, result, output);
  return static_cast<strutwork_status>(result.status);
}

strutwork_status solve_fk(strutwork_robot* robot, const double* q, double* pose,
                          bool track) noexcept {
  return answer(robot, q, pose, [&](c::Session& s) { return s.fk(robot->joints(q), track); });
}

strutwork_status solve_ik(strutwork_robot* robot, const double* pose, double* q,
                          bool track) noexcept {
  return answer(robot, pose, q,
                [&](c::Session& s) { return s.ik(read_pose(*robot, pose), track); });
}

}  // namespace

strutwork_robot* strutwork_load(const char* path, const char* base, const char* tip) noexcept {
  return new_robot([&] { return load_robot(required(path, "path"), chain(base, tip)); });
}

strutwork_robot* strutwork_load_text(const char* text, const char* base, const char* tip) noexcept {
  return new_robot([&] { return parse_robot(required(text, "text"), chain(base, tip)); });
}

strutwork_robot* strutwork_load_example(const char* name) noexcept {
  return new_robot([&] { return load_example(required(name, "name")); });
}

void strutwork_free(strutwork_robot* robot) noexcept { delete robot; }

const char* strutwork_error() noexcept { return last_error.data(); }

int strutwork_start_at_pose(strutwork_robot* robot, const double* pose) noexcept {
  return guarded([&] {
    required(robot, "robot")->session->start_at_pose(read_pose(*robot, required(pose, "pose")));
  });
}

int strutwork_start_at_joints(strutwork_robot* robot, const double* q) noexcept {
  return guarded(
      [&] { required(robot, "robot")->session->start_at_joints(robot->joints(required(q, "q"))); });
}

int strutwork_set_aim(strutwork_robot* robot, int aim) noexcept {
  return guarded([&] {
    if (aim < STRUTWORK_AIM_NONE || aim > STRUTWORK_AIM_ORIENTATION) throw Error("no such aim");
    required(robot, "robot")->session->set_aim(static_cast<Aim>(aim));
  });
}

int strutwork_joint_count(const strutwork_robot* robot) noexcept {
  return robot ? robot->joint_count : 0;
}

strutwork_status strutwork_fk(strutwork_robot* robot, const double* q, double* pose) noexcept {
  return solve_fk(robot, q, pose, false);
}

strutwork_status strutwork_ik(strutwork_robot* robot, const double* pose, double* q) noexcept {
  return solve_ik(robot, pose, q, false);
}

strutwork_status strutwork_track_fk(strutwork_robot* robot, const double* q,
                                    double* pose) noexcept {
  return solve_fk(robot, q, pose, true);
}

strutwork_status strutwork_track_ik(strutwork_robot* robot, const double* pose,
                                    double* q) noexcept {
  return solve_ik(robot, pose, q, true);
}

strutwork_status strutwork_dynamics(strutwork_robot* robot, const double* pose,
                                    const double* velocity, const double* acceleration,
                                    const double* wrench, double* tau) noexcept {
  return answer(robot, pose, tau, [&](c::Session& session) {
    return session.dynamics(read_pose(*robot, pose), read_vector(velocity),
                            read_vector(acceleration), read_vector(wrench));
  });
}

strutwork_status strutwork_joint_dynamics(strutwork_robot* robot, const double* q, const double* qd,
                                          const double* qdd, const double* wrench,
                                          double* tau) noexcept {
  return answer(robot, q, tau, [&](c::Session& session) {
    return session.joint_dynamics(robot->joints(q), robot->joints(qd), robot->joints(qdd),
                                  read_vector(wrench));
  });
}

double strutwork_residual(const strutwork_robot* robot) noexcept {
  return robot ? robot->last.residual : not_a_number;
}

int strutwork_iterations(const strutwork_robot* robot) noexcept {
  return robot ? robot->last.iterations : 0;
}

int strutwork_suspect(const strutwork_robot* robot) noexcept {
  return robot ? robot->last.suspect : -1;
}

const char* strutwork_status_name(int status) noexcept {
  if (status < STRUTWORK_OK || status > STRUTWORK_BAD_INPUT) return "unknown";
  return to_string(static_cast<Status>(status)).data();
}

int strutwork_pose_from_angles(const strutwork_robot* robot, const double* coordinates,
                               double* pose) noexcept {
  if (!robot || !coordinates || !pose) return -1;
  robot->quaternion.pose_values(robot->angles.pose({coordinates, 6}), {pose, 7});
  return 0;
}

int strutwork_pose_to_angles(const strutwork_robot* robot, const double* pose,
                             double* coordinates) noexcept {
  if (!robot || !pose || !coordinates) return -1;
  robot->angles.pose_values(read_pose(*robot, pose), {coordinates, 6});
  return 0;
}
