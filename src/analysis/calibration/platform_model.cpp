#include "analysis/calibration/model.hpp"
#include "platform/readings.hpp"
#include "platform/stretch.hpp"

namespace strutwork::calibration {
namespace {

void adjust_drive(Adjuster& /*adjuster*/, Strut& /*strut*/, bool /*planar*/) {}

void adjust_drive(Adjuster& adjuster, Crank& crank, bool planar) {
  const Vector3 radial = crank.arm - crank.axis * crank.axis.dot(crank.arm);
  double radius = radial.norm();
  adjuster.length("arm", radius);
  crank.arm += radial * (radius / radial.norm() - 1);
  adjuster.length("rod", crank.rod);
  if (!planar) crank.arm = adjuster.tilt("axis", crank.axis) * crank.arm;
}

void adjust_drive(Adjuster& adjuster, Slider& slider, bool planar) {
  adjuster.length("rod", slider.rod);
  if (planar) {
    double turn = 0;
    adjuster.angle("axis turn z", turn);
    slider.axis = from_rotation_vector({0, 0, turn}) * slider.axis;
  } else {
    adjuster.tilt("axis", slider.axis);
  }
}

PlatformSpec adjusted_spec(const Platform& platform, Adjuster& adjuster) {
  PlatformSpec spec = platform.spec();
  const bool planar = spec.motion == Motion::planar;
  for (int i = 0; i < platform.joint_count(); ++i) {
    Leg& leg = spec.legs[i];
    adjuster.begin(leg.name.empty() ? "leg " + std::to_string(i + 1) : leg.name, i);
    adjuster.point("base", leg.base, planar ? 2 : 3);
    adjuster.point("platform", leg.platform, planar ? 2 : 3, 0.7);
    leg.zero_at_home = false;
    if (platform.is_rotary(i)) {
      adjuster.angle("zero", leg.zero, 2);
    } else {
      adjuster.length("zero", leg.zero, 2);
    }
    std::visit([&](auto& drive) { adjust_drive(adjuster, drive, planar); }, leg.type);
  }
  return spec;
}

class PlatformPredictor {
 public:
  PlatformPredictor(const Platform& nominal, const Model& model, const Vector& offsets,
                    bool with_slopes)
      : platform_(adjusted(nominal, offsets)), closures_(model.closures) {
    if (!with_slopes) return;
    nudged_ = nudged(model, offsets, [&](const Vector& at) { return adjusted(nominal, at); });
    for (const Parameter& parameter : model.parameters) legs_.push_back(parameter.part);
  }

  Prediction operator()(const Joints& q, const std::optional<Pose>& near) const {
    Prediction prediction{pose_at(q, near), Vector(closures_)};
    if (prediction.pose.position.hasNaN()) return prediction;
    for (int leg = 0; leg < closures_; ++leg) {
      prediction.closure[leg] = leg_stretch(platform_.model(), prediction.pose, leg, q[leg]);
    }
    if (!nudged_.empty()) prediction.slopes = slopes(prediction.pose, q);
    return prediction;
  }

 private:
  /// Platform::fk() would refuse redundant legs, which disagree until they are calibrated, and a
  /// guess that a change of geometry has put just beyond a crank's reach.
  Pose pose_at(const Joints& q, const std::optional<Pose>& near) const {
    const PlatformModel& model = platform_.model();
    const Query query{q.data(), 0, false};
    Fit fit{};
    if (near) {
      model.solvers->settle(model.geometry, model.placement(*near), query, fit);
    } else if (model.home_status == Status::ok) {
      model.solvers->follow(model.geometry, model.home, query, Evidence::monotone, fit);
    }
    return to_result(fit).pose;
  }

  /// A parameter stretches its own leg, and the platform moves to take that up.
  Matrix slopes(const Pose& pose, const Joints& q) const {
    const Matrix by_stretch = slopes_by_stretch(pose, q);
    Matrix result(by_stretch.rows(), nudged_.size());
    for (std::size_t k = 0; k < nudged_.size(); ++k) {
      const int leg = legs_[k];
      const double stretch = leg_stretch(nudged_[k].over.model(), pose, leg, q[leg]) -
                             leg_stretch(nudged_[k].under.model(), pose, leg, q[leg]);
      result.col(k) = by_stretch.col(leg) * (stretch / nudged_[k].width);
    }
    return result;
  }

  Matrix slopes_by_stretch(const Pose& pose, const Joints& q) const {
    const PlatformModel& model = platform_.model();
    Linearisation about;
    about.at = model.placement(pose);
    std::copy_n(q.data(), q.size(), about.q);
    model.solvers->linearise(model.geometry, 0, about);
    const Vector3 from_centroid = pose.position + model.spec.pivot - to_eigen(about.at.position);

    Matrix result = Matrix::Zero(6 + closures_, q.size());
    for (int leg = 0; leg < q.size(); ++leg) {
      double* column = &result(0, leg);
      for (int k = 0; k < model.freedom_count; ++k) {
        const double motion = -about.inverse[leg][k];
        column[model.freedoms()[k]] = motion;
        for (int other = 0; other < closures_; ++other)
          column[6 + other] += about.rows[other][k] * motion;
      }
      Vector3::Map(column) += Vector3(column + 3).cross(from_centroid);
      if (closures_ > 0) column[6 + leg] += 1;
    }
    return result;
  }

  Platform platform_;
  int closures_;
  std::vector<Nudged<Platform>> nudged_;
  std::vector<int> legs_;
};

}  // namespace

Platform adjusted(const Platform& platform, const Vector& offsets) {
  Adjuster adjuster(offsets);
  return Platform(adjusted_spec(platform, adjuster));
}

Model model_of(const Platform& platform) {
  Adjuster lister;
  adjusted_spec(platform, lister);
  const std::span<const int> freedoms = platform.freedoms();
  const int legs = platform.joint_count();
  Model model{lister.parameters(),
              legs,
              platform.size(),
              {freedoms.begin(), freedoms.end()},
              legs > std::ssize(freedoms) ? legs : 0};
  model.at = [platform, model](const Vector& offsets, bool with_slopes) -> Predictor {
    return PlatformPredictor(platform, model, offsets, with_slopes);
  };
  return model;
}

}  // namespace strutwork::calibration
