#include <locale>
#include <strutwork/core/error.hpp>
#include <strutwork/io/urdf.hpp>

#include "support/arms.hpp"
#include "support/expect.hpp"

namespace strutwork::test {
namespace {

const std::string gripper_urdf = R"(<!-- A comment before the declaration. -->
<?xml version="1.0"?>
<robot name="gripper">
  <link name="palm"><visual><geometry><mesh/></geometry></visual></link>
  <link name="finger"><inertial>
    <origin xyz="0.1 0 0" rpy="0 0 1.5707963267948966"/><mass value=" 1.5 "/>
    <inertia ixx="1" iyy="2" izz="3" ixy="0" ixz="0" iyz="0"/>
  </inertial></link>
  <link name="nail"/>
  <joint name="knuckle" type="revolute">
    <parent link="palm"/><child link="finger"/><origin xyz="1.57	0
      0"/><axis xyz="0 0 -2"/><limit lower="-1" upper="4" effort="5" velocity="2"/>
  </joint>
  <joint name="last" type="continuous">
    <parent link="finger"/><child link="nail"/><origin xyz="1 0 0"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="1"/>
  </joint>
</robot>)";

std::string gripper_with(const std::string& from, const std::string& to) {
  std::string text = gripper_urdf;
  return text.replace(text.find(from), from.size(), to);
}

void expect_urdf_error(const std::string& text, const std::string& message) {
  testing::internal::CaptureStderr();
  EXPECT_THAT([&] { parse_robot(text, {}, "g.urdf"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Urdf, ReadsJointsAndInertiasInAnyLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale usual = std::locale::global({std::locale::classic(), new DecimalComma});
  const Tree tree = parse_urdf(gripper_urdf);
  std::locale::global(usual);

  const Link& finger = tree.links.at(1);
  EXPECT_EQ(finger.joint.origin.position.x(), 1.57);
  EXPECT_EQ(finger.joint.axis, Vector3(0, 0, -1));
  EXPECT_EQ(finger.joint.range.upper, 4);
  EXPECT_EQ(finger.joint.force.lower, -5);
  EXPECT_EQ(finger.joint.speed, 2);
  EXPECT_EQ(finger.body.mass, 1.5);
  EXPECT_LT((finger.body.inertia.diagonal() - Vector3(2, 1, 3)).norm(), 1e-14);
  EXPECT_EQ(tree.links.at(2).joint.range.upper, infinity) << "a continuous joint has no limits";
}

TEST(Urdf, LimitsOfZeroToZeroAreNone) {
  const Tree tree = parse_urdf(gripper_with(R"(lower="-1" upper="4")", R"(lower="0" upper="0")"));
  EXPECT_EQ(tree.links.at(1).joint.range.lower, -infinity);
}

TEST(Urdf, AnArmWithAMimicIsWrittenAsTomlAndReadBack) {
  const std::string text = gripper_with(R"(<limit lower="0" upper="1"/>)",
                                        R"(<mimic joint="knuckle" multiplier="3" offset="0.5"/>)");
  const JointVector q = JointVector::Constant(1, 0.2);
  const Pose expected{{1.57 + std::cos(0.2), -std::sin(0.2), 0}, from_rotation_vector({0, 0, 0.9})};
  for (const bool backwards : {false, true}) {
    const RobotFile file =
        parse_robot(text, backwards ? LoadOptions{"nail", "palm"} : LoadOptions{});
    for (const Robot& robot : {file.robot, parse_robot(to_toml(file)).robot}) {
      EXPECT_LT(
          pose_error(std::get<Arm>(robot).fk(q).pose, backwards ? expected.inverse() : expected),
          1e-14);
    }
  }
}

TEST(Urdf, AFloatingJointMattersOnlyInTheChain) {
  const std::string text = gripper_with("revolute", "floating");
  expect_urdf_error(text, R"(g.urdf:10: joint "knuckle" is floating)");
  EXPECT_EQ(parse_urdf_arm(text, {.base = "finger"}).joint_count(), 1);
  EXPECT_THROW(parse_urdf(text), Error);
}

TEST(Urdf, FaultsAreNamedWithTheirLines) {
  expect_urdf_error("", "the file is empty");
  expect_urdf_error("<sdf/>", "no <robot> element");
  expect_urdf_error(gripper_urdf.substr(0, 300), "XML");
  expect_urdf_error(gripper_with("1.57\t", "${length} "), "g.urdf:11: this is a xacro file");
  expect_urdf_error(gripper_with("<link", "<xacro:arm/><link"), "xacro g.urdf >");
  expect_urdf_error(gripper_with("1.57\t", "1,57 "), "g.urdf:10: not a valid URDF");
  expect_urdf_error(gripper_with("0 0 -2", "0 0 %s%s"), "cannot hold a % sign");
  expect_urdf_error(gripper_with(" 1.5 ", "heavy"), "g.urdf:5: not a valid URDF");
  expect_urdf_error(gripper_with(" 1.5 ", "-1"),
                    R"(g.urdf:5: link "finger": its mass is negative)");
  expect_urdf_error(gripper_with("0 0 -2", "0 0 0"), R"(g.urdf:10: joint "knuckle": its axis)");
  expect_urdf_error(gripper_with(R"(child link="nail")", R"(child link="finger")"),
                    "child of two joints");
  expect_urdf_error(gripper_with(R"(parent link="palm")", R"(parent link="nail")"), "form a loop");
  expect_urdf_error(gripper_with(R"(<link name="nail"/>)", ""), R"("nail", which is not defined)");
  expect_urdf_error(gripper_with("<link", R"(<link name="loose"/><link)"), "no joints connect");
  expect_urdf_error(gripper_with("<axis", R"(<mimic joint="thumb"/><axis)"), R"(mimics "thumb")");
}

TEST(Urdf, HugeDocumentsAreRefused) {
  std::string deep, wide, crowded = "<link";
  for (int i = 0; i < 5000; ++i) {
    deep += "<a>";
    wide += "<link name='" + std::to_string(i) + "'/>";
    crowded += " a" + std::to_string(i) + "='1'";
  }
  expect_urdf_error(gripper_with("<link", deep + "<link"), "nested too deeply");
  expect_urdf_error(gripper_with("<link", wide + "<link"), "at most 2000 links");
  expect_urdf_error(gripper_with("<link", crowded), "over 200 attributes");
}

}  // namespace
}  // namespace strutwork::test
