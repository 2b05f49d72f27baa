#include <strutwork/core/error.hpp>

#include "arm/model.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

std::shared_ptr<ArmModel> make_arm_model(ArmSpec spec) {
  auto model = std::make_shared<ArmModel>();
  select_chain(*model, std::move(spec));
  prepare_geometry(*model);
  sow_seeds(*model);
  model->usual_rank = task_rank(*model, {model->joint_count() > 3 ? Aim::orientation : Aim::none});
  return model;
}

}  // namespace

bool ArmModel::accepts(const Joints& q) const noexcept {
  return q.size() == joint_count() && q.lpNorm<1>() < largest_joint_value;
}

std::vector<double> ArmModel::link_values(const Joints& q) const {
  std::vector<double> values(spec.tree.links.size());
  for (int j = 0; j < joint_count(); ++j) values[joint_links[j]] = q[j];
  return values;
}

Arm::Arm(ArmSpec spec) : model_(make_arm_model(std::move(spec))) {}

Arm::Arm(DhSpec dh) {
  if (dh.rows.empty()) throw Error("an arm needs at least one joint");
  if (!is_usable(plain(dh.base)) || !is_usable(plain(dh.tool))) {
    throw Error("the base and the tool must be finite poses");
  }
  dh.base.orientation.normalize();
  dh.tool.orientation.normalize();
  for (int i = 0; i < std::ssize(dh.rows); ++i) {
    const DhRow& row = dh.rows[i];
    if (!std::isfinite(row.a + row.alpha + row.d + row.theta + row.beta)) {
      throw PartError(i,
                      "joint " + std::to_string(i + 1) + ": its lengths and angles must be finite");
    }
  }
  try {
    const std::shared_ptr<ArmModel> model = make_arm_model(arm_spec(dh));
    model->dh = std::move(dh);
    model_ = model;
  } catch (const PartError& error) {
    throw PartError(error.part() - 1, error.what());
  }
}

const ArmSpec& Arm::spec() const noexcept { return model_->spec; }
const std::optional<DhSpec>& Arm::dh() const noexcept { return model_->dh; }
int Arm::joint_count() const noexcept { return model_->joint_count(); }
std::span<const int> Arm::joint_links() const noexcept { return model_->joint_links; }
int Arm::tip_link() const noexcept { return model_->tip; }
const Joint& Arm::joint(int index) const noexcept { return model_->joint(index); }
bool Arm::is_rotary(int index) const noexcept { return joint(index).type == JointType::revolute; }
double Arm::size() const noexcept { return model_->geometry.size; }

bool Arm::turns_only_about_z() const noexcept {
  return jacobian(model_->seed(0)).middleRows<2>(3).norm() < 1e-10;
}

PoseResult Arm::fk(const Joints& q) const noexcept {
  PoseResult result;
  if (q.size() == joint_count()) {
    result.status = model_->kernels->fk(model_->geometry, q.data(), pose_rows(&result.pose));
  } else {
    result.pose = Pose::invalid();
  }
  return result;
}

void Arm::fk(std::span<const double> q, std::span<Pose> poses, std::span<Outcome> outcomes,
             const Execution& execution) const {
  const std::size_t joints = joint_count();
  require_size("q", q.size(), poses.size() * joints);
  require_size("outcomes", outcomes.size(), poses.size());
  for_each_chunk(poses.size(), 4 * default_chunk, execution,
                 [&](std::size_t first, std::size_t count) {
                   model_->kernels->fk_batch(model_->geometry, &q[first * joints],
                                             pose_rows(&poses[first]), &outcomes[first], count);
                 });
}

std::vector<Pose> Arm::link_poses(const Joints& q) const {
  require_size("q", q.size(), joint_count());
  return strutwork::link_poses(spec().tree, model_->link_values(q));
}

ArmJacobian Arm::jacobian(const Joints& q) const noexcept {
  ArmJacobian result(6, joint_count());
  if (q.size() != joint_count() ||
      !model_->kernels->jacobian(model_->geometry, q.data(), result.data())) {
    result.setConstant(not_a_number);
  }
  return result;
}

}  // namespace strutwork
