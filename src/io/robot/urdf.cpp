#include <console_bridge/console.h>
#include <fmt/format.h>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <mutex>
#include <strutwork/io/urdf.hpp>
#include <utility>

#include "io/robot/urdf_outline.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

/// urdfdom tells its errors only to a global log, and carries on after some, such as a bad mass.
class UrdfLog : public console_bridge::OutputHandler {
 public:
  urdf::ModelInterfaceSharedPtr parse(const std::string& xml, std::vector<std::string>& errors) {
    const std::scoped_lock lock(mutex_);
    const console_bridge::LogLevel level = console_bridge::getLogLevel();
    console_bridge::setLogLevel(console_bridge::CONSOLE_BRIDGE_LOG_ERROR);
    console_bridge::useOutputHandler(this);
    urdf::ModelInterfaceSharedPtr model;
    try {
      model = urdf::parseURDF(xml);
    } catch (const std::exception& error) {
      errors_.emplace_back(error.what());
    }
    console_bridge::restorePreviousOutputHandler();
    console_bridge::setLogLevel(level);
    errors = std::exchange(errors_, {});
    return model;
  }

  void log(const std::string& text, console_bridge::LogLevel /*level*/, const char* /*file*/,
           int /*line*/) override {
    errors_.push_back(text);
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> errors_;
};

Vector3 from_urdf(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

Pose from_urdf(const urdf::Pose& pose) {
  const urdf::Rotation& r = pose.rotation;
  return {from_urdf(pose.position), Quaternion(r.w, r.x, r.y, r.z)};
}

Body from_urdf(const urdf::Inertial& in) {
  Body body{in.mass};
  body.inertia << in.ixx, in.ixy, in.ixz, in.ixy, in.iyy, in.iyz, in.ixz, in.iyz, in.izz;
  return transformed(body, from_urdf(in.origin));
}

/// Exporters write 0 for each limit that was never set.
void take_limits(const urdf::JointLimits& limits, bool is_continuous, Joint& joint) {
  if (!is_continuous && (limits.lower != 0 || limits.upper != 0)) {
    joint.range = {limits.lower, limits.upper};
  }
  if (limits.velocity > 0) joint.speed = limits.velocity;
  if (limits.effort > 0) joint.force = {-limits.effort, limits.effort};
}

class UrdfFile {
 public:
  UrdfFile(std::string_view text, const std::string& source)
      : source_(source), outline_(outline_urdf(text, source)) {
    static UrdfLog log;  // The library keeps a pointer to its last handler.
    std::vector<std::string> errors;
    model_ = log.parse(outline_.xml, errors);
    if (!model_ || !errors.empty()) fail_to_parse(errors);
  }

  const std::string& name() const { return model_->getName(); }

  /// Joints that cannot be modelled come out as fixed.
  Tree tree() const {
    Tree tree;
    for (const UrdfOutline::Part& part : outline_.parts) {
      const urdf::Link& link = *model_->getLink(part.link);
      tree.links.push_back({part.link, part.parent, part.parent < 0 ? Joint() : joint(part),
                            link.inertial ? from_urdf(*link.inertial) : Body()});
    }
    try {
      return validated(std::move(tree));
    } catch (const PartError& error) {
      const UrdfOutline::Part& part = outline_.parts[error.part()];
      const bool in_link = std::string_view(error.what()).starts_with("link");
      throw error_at(source_, in_link ? part.link_line : part.joint_line, error.what());
    }
  }

  /// Throws Error for a joint that cannot be modelled but is needed(its name).
  template <class Needed>
  void require_joints(const Needed& needed) const {
    for (const UrdfOutline::Part& part : outline_.parts) {
      const std::string fault = part.parent < 0 ? "" : obstacle(part);
      if (!fault.empty() && needed(part.joint)) {
        throw error_at(source_, part.joint_line, "joint " + in_quotes(part.joint) + ' ' + fault);
      }
    }
  }

 private:
  /// The messages name the link or joint in square brackets.
  [[noreturn]] void fail_to_parse(std::vector<std::string> errors) const {
    errors.resize(std::min<std::size_t>(errors.size(), 2));
    std::string message = fmt::format("{}", fmt::join(errors, "; "));
    std::ranges::replace_if(
        message, [](unsigned char c) { return c < ' '; }, ' ');
    const auto names = [&](const std::string& name) {
      return !name.empty() && message.find('[' + name + ']') != std::string::npos;
    };
    int line = 0;
    for (const UrdfOutline::Part& part : outline_.parts) {
      if (names(part.link)) line = part.link_line;
      if (names(part.joint)) line = part.joint_line;
    }
    throw error_at(source_, line, "not a valid URDF: " + message);
  }

  /// Why a joint cannot be modelled, or nothing.
  std::string obstacle(const UrdfOutline::Part& part) const {
    const urdf::Joint& joint = *model_->getJoint(part.joint);
    if (joint.type == urdf::Joint::FLOATING || joint.type == urdf::Joint::PLANAR) {
      return fmt::format(
          "is {}, which is not supported; write it as revolute and prismatic joints, "
          "or take {} as the base",
          joint.type == urdf::Joint::PLANAR ? "planar" : "floating", in_quotes(part.link));
    }
    if (joint.type != urdf::Joint::FIXED && joint.mimic &&
        !model_->getJoint(joint.mimic->joint_name)) {
      return fmt::format("mimics {}, which is not a joint", in_quotes(joint.mimic->joint_name));
    }
    return "";
  }

  Joint joint(const UrdfOutline::Part& part) const {
    const urdf::Joint& from = *model_->getJoint(part.joint);
    Joint joint{.name = from.name, .origin = from_urdf(from.parent_to_joint_origin_transform)};
    if (from.type == urdf::Joint::FIXED || !obstacle(part).empty()) return joint;
    const bool is_continuous = from.type == urdf::Joint::CONTINUOUS;
    joint.type = from.type == urdf::Joint::PRISMATIC ? JointType::prismatic : JointType::revolute;
    joint.axis = from_urdf(from.axis);
    if (from.limits) take_limits(*from.limits, is_continuous, joint);
    if (from.dynamics) {
      joint.damping = from.dynamics->damping;
      joint.friction = from.dynamics->friction;
    }
    if (from.mimic) joint.mimic = mimic(*from.mimic);
    return joint;
  }

  Mimic mimic(const urdf::JointMimic& from) const {
    const auto& parts = outline_.parts;
    const auto leader = std::ranges::find(parts, from.joint_name, &UrdfOutline::Part::joint);
    return {static_cast<int>(leader - parts.begin()), from.multiplier, from.offset};
  }

  const std::string& source_;
  UrdfOutline outline_;
  urdf::ModelInterfaceSharedPtr model_;
};

bool passes_through(const Arm& arm, const std::string& joint) {
  const std::vector<Link>& links = arm.spec().tree.links;
  for (int link = arm.tip_link(); link != 0; link = links[link].parent) {
    if (links[link].joint.name == joint) return true;
  }
  return false;
}

}  // namespace

Tree parse_urdf(std::string_view text, const std::string& source) {
  const UrdfFile file(text, source);
  file.require_joints([](const std::string&) { return true; });
  return file.tree();
}

Arm parse_urdf_arm(std::string_view text, const LoadOptions& options, const std::string& source) {
  const UrdfFile file(text, source);
  ArmSpec spec{file.name(), file.tree(), options.base, options.tip};
  Arm arm = [&] {
    try {
      return Arm(std::move(spec));
    } catch (const Error& error) {
      throw error_at(source, 0, error.what());
    }
  }();
  file.require_joints([&](const std::string& joint) { return passes_through(arm, joint); });
  return arm;
}

}  // namespace strutwork
