#include <strutwork/core/error.hpp>

#include "core/scalar.hpp"
#include "support/arms.hpp"
#include "support/expect.hpp"
#include "support/measurements.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// The tran-vu hexapod, built with errors of 1 mm.
class CalibrateHexapod : public testing::Test {
 protected:
  Calibration<Platform> fit(const MeasurementPlan& data, const CalibrationOptions& options = {}) {
    return calibrate(design, data.q, data.poses, options);
  }
  MeasurementPlan measure(int count, double noise = 0) {
    return with_noise(exact_poses(built, count, random), noise, random);
  }
  double worst_geometry_error(const Platform& fitted) const {
    double worst = 0;
    for (int i = 0; i < 6; ++i) {
      const Leg &a = fitted.spec().legs[i], &b = built.spec().legs[i];
      worst = std::max({worst, (a.base - b.base).norm(), (a.platform - b.platform).norm(),
                        std::abs(a.zero - b.zero)});
    }
    return worst / built.size();
  }

  Random random{1};
  Platform design{tran_vu_spec()};
  Platform built = as_built(design, 1e-3, random);
};

TEST_F(CalibrateHexapod, RecoversTheGeometryFromExactPoses) {
  const auto [robot, report] = fit(measure(20));
  EXPECT_LT(worst_geometry_error(robot), 1e-8);
  EXPECT_EQ(std::ranges::count_if(report.parameters, &FittedParameter::determined), 42);
  EXPECT_EQ(report.fitted.size(), 16);
  EXPECT_EQ(report.held_out.size(), 4);
  EXPECT_GT(report.before.rms_position, 1e-4);
  EXPECT_LT(report.after.max_position, 1e-11);
  EXPECT_EQ(robot.spec().legs[0].range.upper, 1.7);
}

TEST_F(CalibrateHexapod, HeldOutRowsDoNotMoveTheFit) {
  MeasurementPlan data = measure(40, 1e-5);
  const Calibration<Platform> first = fit(data);
  for (const int row : first.report.held_out) data.poses[row].position.x() += 1e-5;
  const Calibration<Platform> second = fit(data);
  EXPECT_NEAR(first.report.parameters[0].value, second.report.parameters[0].value, 1e-8);
  EXPECT_GT(std::abs(first.report.after.rms_position - second.report.after.rms_position), 1e-7);
}

TEST_F(CalibrateHexapod, UncertaintiesAndNoiseMatchTheScatter) {
  double squares = 0, noise = 0;
  constexpr int repeats = 12;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const CalibrationReport report = fit(measure(30, 1e-5)).report;
    EXPECT_THAT(report.outliers, IsEmpty());
    noise += report.position_noise / repeats;
    for (std::size_t leg = 0; leg < 6; ++leg) {
      const FittedParameter& base_x = report.parameters[7 * leg];
      squares += square((base_x.value - built.spec().legs[leg].base.x()) / base_x.uncertainty);
    }
  }
  EXPECT_NEAR(std::sqrt(squares / (6 * repeats)), 1, 0.25);
  EXPECT_NEAR(noise, 1e-5, 1e-6);
}

TEST_F(CalibrateHexapod, NamesOutliersAndUnusableRowsAndIsNotMisled) {
  MeasurementPlan data = measure(60, 1e-5);
  data.poses[3].position.z() += 3e-4;
  data.poses[10].position *= 1000;
  std::swap(data.poses[20], data.poses[21]);
  data.q[6 * 44] += 1e-3;
  data.poses[59].position.x() -= 2e-3;
  data.q[6 * 30] = not_a_number;
  data.q[6 * 31] = 15;
  const auto [robot, report] = fit(data);
  EXPECT_THAT(report.outliers, ElementsAre(3, 10, 20, 21, 44, 59));
  EXPECT_THAT(report.unusable, ElementsAre(30, 31));
  EXPECT_LT(rms_miss(robot, exact_poses(built, 100, random)), 2e-5);
}

TEST_F(CalibrateHexapod, FindsOutliersThatCouldBendTheFit) {
  for (int trial = 0; trial < 5; ++trial) {
    MeasurementPlan data = measure(45, 1e-5);
    for (int row = 0; row < 3; ++row)
      data.poses[row].position += 1e-3 * random.in_cube(1).normalized();
    EXPECT_THAT(fit(data, {.positions_only = true}).report.outliers, ElementsAre(0, 1, 2));
  }
}

TEST_F(CalibrateHexapod, WithNoTurnsOnlyTheGapsBetweenJointsAreDetermined) {
  MeasurementPlan data;
  for (int row = 0; row < 30; ++row) {
    data.poses.push_back({design.spec().home->position + random.in_cube(0.1)});
    const JointVector q = built.ik(data.poses.back()).q;
    data.q.insert(data.q.end(), q.begin(), q.end());
  }
  const auto [robot, report] = fit(data);
  EXPECT_EQ(std::ranges::count_if(report.parameters, &FittedParameter::determined), 24);
  for (int i = 0; i < 6; ++i)
    EXPECT_EQ(robot.spec().legs[i].platform, design.spec().legs[i].platform);
  EXPECT_LT(report.after.max_position, 1e-10);
}

TEST_F(CalibrateHexapod, FitsTheInstrumentsFrame) {
  const Pose instrument{{3, -2, 0.5}, random.rotation()};
  for (const bool positions_only : {false, true}) {
    MeasurementPlan data = measure(50), unseen = measure(20);
    for (Pose& pose : data.poses) pose = instrument * pose;
    const auto [robot, report] = fit(data, {positions_only, true});
    ASSERT_TRUE(report.instrument);
    EXPECT_LT(pose_error(*report.instrument, instrument), 0.02);
    for (Pose& pose : unseen.poses) pose = report.instrument->inverse() * instrument * pose;
    EXPECT_LT(rms_miss(robot, unseen), 1e-8);
    EXPECT_THROW(fit(data, {positions_only, false}), Error);
  }
}

TEST_F(CalibrateHexapod, RefusesTooLittleData) {
  const auto refused = ThrowsMessage<Error>(HasSubstr("too little data"));
  for (const int count : {0, 1, 4, 8}) EXPECT_THAT([&] { fit(measure(count)); }, refused) << count;
  EXPECT_THAT([&] { fit(measure(15), {.positions_only = true}); }, refused);
  const MeasurementPlan few = measure(6);
  MeasurementPlan repeated;
  for (int repeat = 0; repeat < 10; ++repeat) {
    repeated.q.insert(repeated.q.end(), few.q.begin(), few.q.end());
    repeated.poses.insert(repeated.poses.end(), few.poses.begin(), few.poses.end());
  }
  EXPECT_THAT([&] { fit(with_noise(repeated, 1e-5, random)); }, refused);
}

TEST_F(CalibrateHexapod, RefusesMeasurementsOfSomethingElse) {
  MeasurementPlan data = measure(40);
  std::ranges::shuffle(data.poses, random.engine());
  EXPECT_THAT([&] { fit(data); }, ThrowsMessage<Error>(HasSubstr("do not fit this robot")));
  data.q.pop_back();
  EXPECT_THROW(fit(data), Error);
}

TEST_F(CalibrateHexapod, RefusesAReversedAxisEvenInATinyMotion) {
  MeasurementPlan data;
  for (int row = 0; row < 40; ++row) {
    Pose pose = random_pose(built, random, 0.02);
    const JointVector q = built.ik(pose).q;
    data.q.insert(data.q.end(), q.begin(), q.end());
    pose.orientation.z() *= -1;
    data.poses.push_back(pose);
  }
  EXPECT_THAT([&] { fit(data); }, ThrowsMessage<Error>(HasSubstr("do not fit this robot")));
}

TEST_F(CalibrateHexapod, SuggestedPosesAreInRangeAndBeatRandomOnes) {
  const auto total_variance = [&](MeasurementPlan plan) {
    for (std::size_t row = 0; row < plan.poses.size(); ++row) {
      const PoseResult found = built.fk(Eigen::Map<const Eigen::VectorXd>(&plan.q[6 * row], 6));
      plan.poses[row] = found.pose;
    }
    double sum = 0;
    for (const FittedParameter& parameter : fit(with_noise(plan, 1e-5, random)).report.parameters) {
      sum += square(parameter.uncertainty);
    }
    return sum;
  };
  const MeasurementPlan plan = suggest_poses(design, 25);
  ASSERT_EQ(plan.poses.size(), 25);
  for (const Pose& pose : plan.poses) EXPECT_TRUE(design.ik(pose).ok());
  EXPECT_LT(rms_miss(design, plan), 1e-12);
  EXPECT_LT(total_variance(plan), 0.25 * total_variance(measure(25)));
  EXPECT_THROW(suggest_poses(design, 0), Error);
}

template <class Robot>
void expect_calibrated(const Robot& design, const CalibrationOptions& options, Random& random) {
  SCOPED_TRACE(options.positions_only ? "positions only" : "full poses");
  const Robot built = as_built(design, 1e-3, random);
  const MeasurementPlan exact = exact_poses(built, options.positions_only ? 80 : 40, random);
  const MeasurementPlan noisy = with_noise(exact, 1e-5, random);
  const MeasurementPlan unseen = exact_poses(built, 100, random);
  EXPECT_FALSE(rms_miss(design, unseen) < 2e-4);  // Redundant legs may give no pose at all.
  EXPECT_LT(rms_miss(calibrate(design, exact.q, exact.poses, options).robot, unseen), 1e-8);
  EXPECT_LT(rms_miss(calibrate(design, noisy.q, noisy.poses, options).robot, unseen), 2e-5);
}

TEST(Calibrate, EveryFamilyOfPlatform) {
  Random random(2);
  for (const Family family : families) {
    SCOPED_TRACE(testing::Message() << family);
    expect_calibrated(Platform(random_spec(family, random)), {}, random);
  }
  for (const Family family :
       {Family::stewart, Family::rotary, Family::cable, Family::planar_struts}) {
    SCOPED_TRACE(testing::Message() << family);
    expect_calibrated(Platform(random_spec(family, random)), {.positions_only = true}, random);
  }
}

TEST(Calibrate, ASmallMotionIsFittedWhereItWasMeasured) {
  Random random(5);
  for (const Family family : {Family::delta, Family::planar_rrr, Family::rotary, Family::slider}) {
    const Platform design(random_spec(family, random, 0)), built = as_built(design, 1e-3, random);
    MeasurementPlan data;
    for (int row = 0; row < 50; ++row) {
      data.poses.push_back(random_pose(built, random, 0.08));
      const JointVector q = built.ik(data.poses.back()).q;
      data.q.insert(data.q.end(), q.begin(), q.end());
    }
    const auto [robot, report] = calibrate(design, data.q, with_noise(data, 1e-5, random).poses);
    EXPECT_THAT(report.outliers, IsEmpty()) << family;
    EXPECT_LT(rms_miss(robot, data), 2e-5) << family;
  }
}

TEST(Calibrate, ArmsAsRowsOfEitherConventionAndAsTrees) {
  Random random(3);
  DhSpec scara;
  scara.rows = {{.a = 0.4, .d = 0.3},
                {.a = 0.3, .alpha = pi},
                {.joint = {.type = JointType::prismatic}},
                {.d = 0.1}};
  for (const Arm& arm : {ur5(), panda(), Arm(scara), random_arm(random, 5, true)}) {
    SCOPED_TRACE(arm.joint_count());
    expect_calibrated(arm, {}, random);
    expect_calibrated(arm, {.positions_only = true}, random);
  }
}

TEST(Calibrate, ASixJointArmHasThirtyParametersAndFindsAFarTool) {
  Random random(4);
  const Arm design = ur5();
  DhSpec with_reflector = *design.dh();
  with_reflector.tool.position = {0.05, -0.03, 0.15};
  const Arm built = as_built(Arm(with_reflector), 1e-3, random);
  const MeasurementPlan data = exact_poses(built, 40, random);
  for (const auto& [positions_only, count] : {std::pair(false, 30), std::pair(true, 27)}) {
    const auto [robot, report] = calibrate(design, data.q, data.poses, {positions_only});
    EXPECT_EQ(std::ranges::count_if(report.parameters, &FittedParameter::determined), count);
    EXPECT_TRUE(robot.dh());
    EXPECT_LT(rms_miss(robot, exact_poses(built, 50, random)), 1e-9);
  }
}

}  // namespace
}  // namespace strutwork::test
