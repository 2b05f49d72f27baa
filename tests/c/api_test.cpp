#include <strutwork/strutwork.h>

#include <strutwork/io/dynamics.hpp>
#include <strutwork/io/table.hpp>

#include "support/allocations.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

using testing::HasSubstr;
using Handle = std::unique_ptr<strutwork_robot, decltype(&strutwork_free)>;
using PoseArray = std::array<double, 7>;

const std::string cases = STRUTWORK_SOURCE_DIR "/tests/cases/";

Handle example(const char* name) { return {strutwork_load_example(name), strutwork_free}; }
Handle from_text(const std::string& text) {
  return {strutwork_load_text(text.c_str(), nullptr, nullptr), strutwork_free};
}

PoseArray as_array(const Pose& pose) {
  const Vector3& p = pose.position;
  const Quaternion& q = pose.orientation;
  return {p.x(), p.y(), p.z(), q.w(), q.x(), q.y(), q.z()};
}

double gap(const PoseArray& a, const Pose& b) {
  return test::pose_error({{a[0], a[1], a[2]}, Quaternion(a[3], a[4], a[5], a[6])}, b);
}

InputRows reference(const std::string& name, const std::string& kind,
                    const std::vector<Quantity>& quantities) {
  TableReader table(cases + name + kind, table_layout(load_robot(cases + name + ".toml")), {});
  for (const Quantity quantity : quantities) table.select(quantity);
  return table.read_all();
}

TEST(CApi, MatchesTheReferencePoses) {
  const Handle robot(strutwork_load((cases + "tran-vu.toml").c_str(), nullptr, nullptr),
                     strutwork_free);
  ASSERT_EQ(strutwork_joint_count(robot.get()), 6);
  const InputRows rows = reference("tran-vu", ".poses.csv", {Quantity::pose, Quantity::q});
  for (std::size_t row = 0; row < rows.count; ++row) {
    PoseArray pose{};
    Vector6 q;
    ASSERT_LE(strutwork_fk(robot.get(), &rows.q[6 * row], pose.data()), STRUTWORK_OUT_OF_RANGE);
    EXPECT_LT(gap(pose, rows.poses[row]), 1e-8);
    EXPECT_GT(strutwork_iterations(robot.get()), 0);
    EXPECT_LT(strutwork_residual(robot.get()), 1e-9);
    ASSERT_LE(strutwork_ik(robot.get(), pose.data(), q.data()), STRUTWORK_OUT_OF_RANGE);
    EXPECT_LT((q - rows.row(rows.q, row)).norm(), 1e-8);
  }
}

TEST(CApi, MatchesTheReferenceForcesAsAPlatformAndAsAMechanism) {
  const InputRows rows =
      reference("do-3rrr", ".dynamics.csv",
                {Quantity::pose, Quantity::velocity, Quantity::acceleration, Quantity::tau});
  RobotFile file = load_robot(cases + "do-3rrr.toml");
  const std::string as_platform = to_toml(file);
  file.robot = to_mechanism(file.robot);
  for (const std::string& text : {as_platform, to_toml(file)}) {
    const Handle robot = from_text(text);
    for (std::size_t row = 0; row < rows.count; ++row) {
      Vector3 tau;
      ASSERT_EQ(strutwork_dynamics(robot.get(), as_array(rows.poses[row]).data(),
                                   rows.velocity[row].data(), rows.acceleration[row].data(),
                                   nullptr, tau.data()),
                STRUTWORK_OK);
      EXPECT_LT((tau - rows.row(rows.tau, row)).norm(), 1e-7);
    }
  }
}

TEST(CApi, AnArmHoldsAPointMassAsStaticsSays) {
  const Handle arm = from_text(R"(kind = "arm"
dh = "standard"
units = { length = "m", angle = "rad" }
gravity = [0, -10, 0]
joint = [{ type = "revolute", a = 0.5, body = { mass = 2 } }])");
  const double q = 0.3;
  double tau = 0;
  ASSERT_EQ(strutwork_joint_dynamics(arm.get(), &q, nullptr, nullptr, nullptr, &tau), STRUTWORK_OK);
  EXPECT_NEAR(tau, 2 * 10 * 0.5 * std::cos(q), 1e-12);
}

TEST(CApi, AnArmTracksOnTheBranchItStartsOn) {
  const Handle arm = example("ur5");
  const Vector6 start(0.3, -1.2, 1.5, -0.8, 1.1, 0.2);
  PoseArray pose{};
  Vector6 q;
  ASSERT_EQ(strutwork_start_at_joints(arm.get(), start.data()), 0);
  strutwork_fk(arm.get(), start.data(), pose.data());
  pose[2] += 1e-3;
  ASSERT_EQ(strutwork_track_ik(arm.get(), pose.data(), q.data()), STRUTWORK_OK);
  EXPECT_LT((q - start).norm(), 0.02);

  ASSERT_EQ(strutwork_set_aim(arm.get(), STRUTWORK_AIM_NONE), 0);
  pose = {pose[0], pose[1], pose[2], 1, 0, 0, 0};
  ASSERT_EQ(strutwork_track_ik(arm.get(), pose.data(), q.data()), STRUTWORK_OK);
  EXPECT_LT((q - start).norm(), 0.02);
}

TEST(CApi, APlatformWithNoHomeNeedsAStart) {
  RobotFile file = load_example("tran-vu");
  PlatformSpec spec = std::get<Platform>(file.robot).spec();
  const PoseArray home = as_array(*std::exchange(spec.home, std::nullopt));
  file.robot = Platform(spec);
  const Handle robot = from_text(to_toml(file));
  const Vector6 q = Vector6::Constant(1.5);
  PoseArray pose{};
  EXPECT_EQ(strutwork_track_fk(robot.get(), q.data(), pose.data()), STRUTWORK_BAD_INPUT);
  ASSERT_EQ(strutwork_start_at_pose(robot.get(), home.data()), 0);
  EXPECT_EQ(strutwork_track_fk(robot.get(), q.data(), pose.data()), STRUTWORK_OK);
  EXPECT_EQ(strutwork_fk(robot.get(), q.data(), pose.data()), STRUTWORK_OK);
}

TEST(CApi, FailuresAreReportedAndWriteNothing) {
  EXPECT_EQ(strutwork_load("missing.toml", nullptr, nullptr), nullptr);
  EXPECT_THAT(strutwork_error(), HasSubstr("missing.toml"));
  EXPECT_EQ(strutwork_load(nullptr, nullptr, nullptr), nullptr);
  EXPECT_THAT(strutwork_error(), HasSubstr("NULL"));

  const Handle robot = example("tran-vu");
  const Vector6 q(1.5, 1.5, not_a_number, 1.5, 1.5, 1.5);
  PoseArray pose{};
  EXPECT_EQ(strutwork_track_fk(robot.get(), q.data(), pose.data()), STRUTWORK_BAD_INPUT);
  EXPECT_EQ(strutwork_fk(robot.get(), nullptr, pose.data()), STRUTWORK_BAD_INPUT);
  EXPECT_EQ(strutwork_fk(nullptr, q.data(), pose.data()), STRUTWORK_BAD_INPUT);
  EXPECT_EQ(pose, PoseArray{});
  EXPECT_EQ(strutwork_start_at_pose(robot.get(), pose.data()), -1);
  EXPECT_EQ(strutwork_set_aim(robot.get(), STRUTWORK_AIM_NONE), -1);
  EXPECT_STREQ(strutwork_status_name(STRUTWORK_NO_CONVERGENCE), "no_convergence");
  EXPECT_STREQ(strutwork_status_name(99), "unknown");
}

TEST(CApi, AnglesAreThoseOfTables) {
  const Handle robot = example("tran-vu");
  const Vector6 coordinates(1, 2, 3, 0.1, 0.2, 0.3);
  PoseArray pose{};
  Vector6 back;
  strutwork_pose_from_angles(robot.get(), coordinates.data(), pose.data());
  EXPECT_LT(gap(pose, {{1, 2, 3}, EulerOrder("ZYX").rotation({0.3, 0.2, 0.1})}), 1e-15);
  strutwork_pose_to_angles(robot.get(), pose.data(), back.data());
  EXPECT_LT((back - coordinates).norm(), 1e-14);
}

TEST(CApi, SolvingAllocatesNothing) {
  for (const auto& [name, value] : {std::pair{"tran-vu", 1.5}, {"ur5", 0.7}, {"four-bar", 1.0}}) {
    const Handle handle = example(name);
    strutwork_robot* robot = handle.get();
    Vector6 q = Vector6::Constant(value), tau;
    PoseArray pose{};
    std::array<strutwork_status, 6> statuses{};
    const int allocations = test::count_allocations([&] {
      statuses = {strutwork_fk(robot, q.data(), pose.data()),
                  strutwork_track_fk(robot, q.data(), pose.data()),
                  strutwork_ik(robot, pose.data(), q.data()),
                  strutwork_track_ik(robot, pose.data(), q.data()),
                  strutwork_dynamics(robot, pose.data(), nullptr, nullptr, nullptr, tau.data()),
                  strutwork_joint_dynamics(robot, q.data(), nullptr, nullptr, nullptr, tau.data())};
    });
    EXPECT_EQ(allocations, 0) << name;
    EXPECT_GE(std::ranges::count(statuses, STRUTWORK_OK), 5) << name;
  }
}

}  // namespace
}  // namespace strutwork
