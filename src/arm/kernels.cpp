#include "arm/kernels.hpp"

#include "arm/descent.hpp"
#include "arm/swarm.hpp"

namespace strutwork {
namespace STRUTWORK_ISA {
namespace {

Status arm_fk(const ArmGeometry& arm, const double* q, double* pose) noexcept {
  const double status = joint_status(arm, q);
  store_pose(tool_pose(arm, q, status), pose, 1);
  return static_cast<Status>(static_cast<int>(status));
}

void arm_fk_batch(const ArmGeometry& arm, const double* rows, double* poses, Outcome* outcomes,
                  std::size_t row_count) noexcept {
  const int joints = arm.chain.joint_count;
  for_each_group<Lanes>(row_count, [&](std::size_t first, int count) STRUTWORK_LAMBDA {
    Lanes q[max_joints];
    for (int j = 0; j < joints; ++j) {
      q[j] = load_column<Lanes>(rows + first * joints + j, joints, count);
    }
    const Lanes status = joint_status(arm, q);
    store_pose(tool_pose(arm, q, status), poses + first * pose_stride, count);
    store_outcomes(status, Lanes(0), Lanes(0), outcomes + first, count);
  });
}

bool arm_jacobian(const ArmGeometry& arm, const double* q, double* columns) noexcept {
  Posture<double> posture;
  posture.place(arm.chain, q);
  posture.for_each_column(arm.chain,
                          [&](int j, const Vec3<double>& linear, const Vec3<double>& angular)
                              STRUTWORK_LAMBDA { set_six(columns + 6 * j, linear, angular); });
  return joint_status(arm, q) != code<double>(Status::bad_input);
}

DescentEnd arm_descend(const ArmGeometry& arm, const Goal& goal, const DescentPlan& plan,
                       const double* start, double* q) noexcept {
  return Descender(arm, goal, plan).run(start, q);
}

int arm_search(const ArmGeometry& arm, const Goal& goal, const SearchPlan& plan,
               Candidates& candidates) noexcept {
  return Swarm(arm, goal, *plan.bounds, candidates).search(plan);
}

int arm_search_from(const ArmGeometry& arm, const Goal& goal, const double* starts,
                    std::size_t rows, Candidates& candidates) noexcept {
  return Swarm(arm, goal, arm.search_limits, candidates).search_from(starts, rows);
}

void arm_task_jacobian(const ArmGeometry& arm, const Goal& goal, const double* q,
                       double* columns) noexcept {
  Linearisation<double, double> local(arm.chain, goal);
  local.find_error(q);
  local.find_columns();
  __builtin_memcpy(columns, local.columns, arm.chain.joint_count * sizeof local.columns[0]);
}

}  // namespace
}  // namespace STRUTWORK_ISA

template <Isa>
const ArmKernels& ArmKernels::table() {
  using namespace STRUTWORK_ISA;
  static constexpr ArmKernels calls{arm_fk,     arm_fk_batch,    arm_jacobian,     arm_descend,
                                    arm_search, arm_search_from, arm_task_jacobian};
  return calls;
}
template const ArmKernels& ArmKernels::table<STRUTWORK_ISA::this_isa>();

}  // namespace strutwork
