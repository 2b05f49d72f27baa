#include <algorithm>

#include "analysis/calibration/model.hpp"
#include "arm/model.hpp"

namespace strutwork::calibration {
namespace {

/// Hayati's angle, the base and the tool take up only what the rows cannot.
DhSpec adjusted_rows(DhSpec dh, Adjuster& adjuster) {
  adjuster.frame("base", dh.base, 0.3);
  for (std::size_t i = 0; i < dh.rows.size(); ++i) {
    DhRow& row = dh.rows[i];
    const bool slides = row.joint.type == JointType::prismatic;
    adjuster.begin(row.joint.name.empty() ? "joint " + std::to_string(i + 1) : row.joint.name);
    adjuster.length("a", row.a);
    adjuster.angle("alpha", row.alpha);
    adjuster.length(slides ? "offset" : "d", row.d);
    adjuster.angle(slides ? "theta" : "offset", row.theta);
    adjuster.angle("beta", row.beta, 0.05);
  }
  adjuster.begin("");
  adjuster.frame("tool", dh.tool, 0.3);
  return dh;
}

/// The origins of the moving joints between base and tip, and that of the tip.
ArmSpec adjusted_origins(const Arm& arm, Adjuster& adjuster) {
  ArmSpec spec = arm.spec();
  std::vector<Link*> chain;
  for (int link = arm.tip_link(); link > 0; link = spec.tree.links[link].parent) {
    if (link == arm.tip_link() || spec.tree.links[link].joint.type != JointType::fixed) {
      chain.insert(chain.begin(), &spec.tree.links[link]);
    }
  }
  for (Link* link : chain) {
    adjuster.begin(link->joint.name.empty() ? link->name : link->joint.name);
    adjuster.frame("origin", link->joint.origin);
  }
  return spec;
}

Arm adjusted_arm(const Arm& arm, Adjuster& adjuster) {
  if (arm.dh()) return Arm(adjusted_rows(*arm.dh(), adjuster));
  return Arm(adjusted_origins(arm, adjuster));
}

/// The tree of adjusted(), without the cost of preparing an arm for ik.
Tree adjusted_tree(const Arm& arm, const Vector& offsets) {
  Adjuster adjuster(offsets);
  return (arm.dh() ? arm_spec(adjusted_rows(*arm.dh(), adjuster)) : adjusted_origins(arm, adjuster))
      .tree;
}

class ArmPredictor {
 public:
  ArmPredictor(const Arm& nominal, const Model& model, const Vector& offsets, bool with_slopes)
      : arm_(nominal),
        tree_(validated(adjusted_tree(nominal, offsets))),
        parameters_(with_slopes ? offsets.size() : 0) {
    if (!with_slopes) return;
    const auto arms =
        nudged(model, offsets, [&](const Vector& at) { return adjusted_tree(nominal, at).links; });
    for (int k = 0; k < offsets.size(); ++k) {
      for (int link = arm_.tip_link(); link > 0; link = tree_.links[link].parent) {
        const Vector6 motion =
            difference(arms[k].over[link].joint.origin, arms[k].under[link].joint.origin);
        if (motion.norm() > 1e-9 * arms[k].width)
          shifts_.push_back({k, link, motion / arms[k].width});
      }
    }
  }

  Prediction operator()(const Joints& q, const std::optional<Pose>& /*near*/) const {
    if (!arm_.model().accepts(q)) return {Pose::invalid()};
    const std::vector<Pose> frames = link_poses(tree_, arm_.model().link_values(q));
    Prediction prediction{frames[arm_.tip_link()]};
    if (parameters_ == 0) return prediction;
    prediction.slopes = Matrix::Zero(6, parameters_);
    for (const Shift& shift : shifts_) {
      const Link& link = tree_.links[shift.link];
      const Pose& parent = frames[link.parent];
      const Vector3 turn = parent.orientation * Vector3(shift.motion.tail<3>());
      const Vector3 lever = prediction.pose.position - parent * link.joint.origin.position;
      double* column = &prediction.slopes(0, shift.parameter);
      Vector3::Map(column) +=
          parent.orientation * Vector3(shift.motion.head<3>()) + turn.cross(lever);
      Vector3::Map(column + 3) += turn;
    }
    return prediction;
  }

 private:
  /// How a unit of a parameter moves a joint's origin, in its parent's axes.
  struct Shift {
    int parameter;
    int link;
    Vector6 motion;
  };

  Arm arm_;  ///< As it was before the offsets.
  Tree tree_;
  Eigen::Index parameters_;
  std::vector<Shift> shifts_;
};

}  // namespace

Arm adjusted(const Arm& arm, const Vector& offsets) {
  Adjuster adjuster(offsets);
  return adjusted_arm(arm, adjuster);
}

Model model_of(const Arm& arm) {
  Adjuster lister;
  adjusted_arm(arm, lister);
  Model model{lister.parameters(), arm.joint_count(), arm.size(), {0, 1, 2, 3, 4, 5}};
  model.at = [arm, model](const Vector& offsets, bool with_slopes) -> Predictor {
    return ArmPredictor(arm, model, offsets, with_slopes);
  };
  return model;
}

}  // namespace strutwork::calibration
