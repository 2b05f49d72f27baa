#include "peers/pinocchio.hpp"

#include <algorithm>
#include <pinocchio/algorithm/frames.hpp>
#include <pinocchio/algorithm/kinematics.hpp>
#include <pinocchio/algorithm/rnea.hpp>

namespace strutwork::bench {
namespace {

namespace pin = pinocchio;
using Row = Eigen::Map<const Eigen::VectorXd>;

template <class AlongX, class AlongY, class AlongZ, class Unaligned>
pin::JointModel joint_along(const Vector3& axis) {
  if (axis == Vector3::UnitX()) return AlongX();
  if (axis == Vector3::UnitY()) return AlongY();
  if (axis == Vector3::UnitZ()) return AlongZ();
  return Unaligned(axis);
}

pin::JointModel joint_model(const Joint& joint) {
  if (joint.type == JointType::prismatic) {
    return joint_along<pin::JointModelPX, pin::JointModelPY, pin::JointModelPZ,
                       pin::JointModelPrismaticUnaligned>(joint.axis);
  }
  return joint_along<pin::JointModelRX, pin::JointModelRY, pin::JointModelRZ,
                     pin::JointModelRevoluteUnaligned>(joint.axis);
}

}  // namespace

struct Pinocchio::State {
  pin::Model model;
  std::unique_ptr<pin::Data> data;
  std::vector<pin::FrameIndex> frames{0};  ///< Of each link.
};

Pinocchio::Pinocchio(const Tree& tree, const Vector3& gravity, std::span<const int> ball_links)
    : state_(std::make_unique<State>()) {
  pin::Model& model = state_->model;
  model.gravity.linear() = gravity;
  for (int i = 1; i < std::ssize(tree.links); ++i) {
    const Link& link = tree.links[i];
    const Pose& origin = link.joint.origin;
    const pin::Frame& parent = model.frames[state_->frames[link.parent]];
    pin::JointIndex joint = parent.parentJoint;
    pin::SE3 placement =
        parent.placement * pin::SE3(origin.orientation.toRotationMatrix(), origin.position);
    const std::string label = std::to_string(i);
    const bool is_ball = std::ranges::count(ball_links, i) > 0;
    if (is_ball || link.joint.type != JointType::fixed) {
      joint = model.addJoint(
          joint, is_ball ? pin::JointModel(pin::JointModelSpherical()) : joint_model(link.joint),
          placement, label);
      placement.setIdentity();
    }
    model.appendBodyToJoint(joint, {link.body.mass, link.body.com, link.body.inertia}, placement);
    state_->frames.push_back(model.addFrame({label, joint, placement, pin::BODY}));
  }
  state_->data = std::make_unique<pin::Data>(model);
}

Pinocchio::~Pinocchio() = default;

std::string Pinocchio::name() { return "Pinocchio " PINOCCHIO_VERSION; }
int Pinocchio::q_size() const { return state_->model.nq; }
int Pinocchio::qd_size() const { return state_->model.nv; }

void Pinocchio::fk(int link, std::span<const double> q, std::span<double> frames) {
  const pin::Model& model = state_->model;
  for (std::size_t row = 0; row * model.nq < q.size(); ++row) {
    pin::forwardKinematics(model, *state_->data, Row(&q[row * model.nq], model.nq));
    const pin::SE3& frame = pin::updateFramePlacement(model, *state_->data, state_->frames[link]);
    Matrix3::Map(&frames[12 * row]) = frame.rotation();
    Vector3::Map(&frames[12 * row + 9]) = frame.translation();
  }
}

void Pinocchio::jacobian(int link, std::span<const double> q, std::span<double> jacobians) {
  const pin::Model& model = state_->model;
  for (std::size_t row = 0; row * model.nq < q.size(); ++row) {
    pin::computeFrameJacobian(
        model, *state_->data, Row(&q[row * model.nq], model.nq), state_->frames[link],
        pin::LOCAL_WORLD_ALIGNED,
        pin::Data::Matrix6x::Map(&jacobians[6 * model.nv * row], 6, model.nv));
  }
}

void Pinocchio::rnea(std::span<const double> q, std::span<const double> qd,
                     std::span<const double> qdd, std::span<double> tau) {
  const pin::Model& model = state_->model;
  for (std::size_t row = 0; row * model.nq < q.size(); ++row) {
    const std::size_t first = row * model.nv;
    Eigen::VectorXd::Map(&tau[first], model.nv) =
        pin::rnea(model, *state_->data, Row(&q[row * model.nq], model.nq),
                  Row(&qd[first], model.nv), Row(&qdd[first], model.nv));
  }
}

}  // namespace strutwork::bench
