#include <strutwork/core/error.hpp>
#include <strutwork/io/robot_file.hpp>

#include "core/scalar.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string planar_text = R"(format = 1
name = "a \"planar\" one"
kind = "platform"
units = { length = "mm", angle = "deg" }
gravity = [0, -9, 0]
[platform]
motion = "planar"
home = { x = 10, rz = 20 }
pivot = [1, 2, 0]
[[platform.body]]
mass = 2
com = [5, 0, 0]
inertia = 0.25
[[leg]]
type = "strut"
base = [-500, 0, 0]
platform = [-100, 50, 0]
zero = "home"
force = 40
damping = 3
[[leg]]
name = "elbow"
type = "crank"
base = [500, -100, 0]
platform = [100, 0, 0]
axis = [0, 0, 2]
arm = [200, 0, 0]
rod = 400
branch = -1
zero = 90
sign = -1
range = [-45, inf]
speed = 180
noise = 0.5
force = [-1, 2]
friction = 0.1
rotor_inertia = 0.01
damping = { drive = 1, elbow = 2, platform = 3 }
[[leg]]
type = "slider"
base = [0, 400, 0]
platform = [0, 100, 0]
axis = [1, 0, 0]
rod = 450
branch = 1
carriage = { mass = 4, inertia = [[1, 0.1, 0], [0.1, 1, 0], [0, 0, 1]] }
)";

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

void expect_planar_values(const RobotFile& file) {
  const PlatformSpec& spec = std::get<Platform>(file.robot).spec();
  EXPECT_EQ(spec.name, "a \"planar\" one");
  EXPECT_EQ(spec.gravity, Vector3(0, -9, 0));
  EXPECT_EQ(spec.pivot, Vector3(0.001, 0.002, 0));
  EXPECT_LT(test::pose_error(*spec.home, {{0.01, 0, 0}, from_rotation_vector({0, 0, pi / 9})}),
            1e-15);
  EXPECT_EQ(spec.bodies.at(0).com.x(), 0.005);
  EXPECT_EQ(spec.bodies.at(0).inertia(2, 2), 0.25);

  const Leg &strut = spec.legs.at(0), &crank = spec.legs.at(1);
  EXPECT_TRUE(strut.zero_at_home);
  EXPECT_EQ(strut.force.lower, -40);
  EXPECT_EQ(strut.damping, 3);
  EXPECT_EQ(crank.name, "elbow");
  EXPECT_EQ(crank.sign, -1);
  EXPECT_DOUBLE_EQ(crank.zero, pi / 2);
  EXPECT_DOUBLE_EQ(crank.range.lower, -pi / 4);
  EXPECT_EQ(crank.range.upper, infinity);
  EXPECT_DOUBLE_EQ(crank.speed, pi);
  EXPECT_DOUBLE_EQ(*crank.noise, pi / 360);
  EXPECT_EQ(crank.force.upper, 2);
  EXPECT_EQ(crank.friction, 0.1);
  EXPECT_EQ(std::get<Crank>(crank.type).rod, 0.4);
  EXPECT_EQ(std::get<Crank>(crank.type).branch, -1);
  EXPECT_EQ(std::get<Crank>(crank.type).platform_damping, 3);
  EXPECT_EQ(std::get<Slider>(spec.legs.at(2).type).carriage.inertia(1, 0), 0.1);
}

TEST(RobotFile, ReadsKeysIntoSI) { expect_planar_values(parse_robot(planar_text)); }

TEST(RobotFile, WritesWhatItReads) {
  expect_planar_values(parse_robot(to_toml(parse_robot(planar_text))));
}

TEST(RobotFile, ExamplesReadBackToTheSameText) {
  for (const std::string& name : example_names()) {
    const std::string text = to_toml(load_example(name));
    EXPECT_EQ(to_toml(parse_robot(text)), text) << name;
  }
}

TEST(RobotFile, WritesAnyHomeInAnyOrder) {
  RobotFile file = load_example("tran-vu");
  PlatformSpec spec = std::get<Platform>(file.robot).spec();
  spec.home->orientation = from_rotation_vector({0.1, -0.2, 0.3});
  file.robot = Platform(spec);
  for (const char* order : {"ZYX", "XZY", "ZYZ"}) {
    file.euler = EulerOrder(order);
    const RobotFile read = parse_robot(to_toml(file));
    EXPECT_EQ(read.euler.name(), order);
    EXPECT_LT(test::pose_error(*std::get<Platform>(read.robot).spec().home, *spec.home), 1e-15);
  }
}

TEST(RobotFile, FaultsHaveTheirLineAndCause) {
  std::string deep_key = "a";
  while (deep_key.size() < 200'000) deep_key += ".a";
  const std::vector<std::array<std::string, 3>> faults{
      {"format = 1", "format = 2", "robot:1: this version of strutwork reads format 1, not 2"},
      {"kind =", "knid =", R"(robot:3: unknown key "knid"; the nearest known key is "kind")"},
      {"units =", "#", R"(robot: the key "units" is missing)"},
      {"\"mm\"", "\"cm\"", R"(robot:4: "length" must be one of "m", "mm", "um", "in")"},
      {"gravity = [0, -9, 0]", "euler = \"zyx\"", "robot:5: the Euler order \"zyx\" is in lower"},
      {"rz = 20", "rzz = 20", R"(robot:8: unknown key "rzz"; the nearest known key is "rz")"},
      {"[1, 2, 0]", "[1, 2]", R"(robot:9: "pivot" must be three numbers)"},
      {"[1, 2, 0]", "[1, 2, nan]", R"(robot:9: "pivot" must be a finite number)"},
      {"[[platform.body]]", "[platform.body]", "robot:10: \"body\" is a list of tables"},
      {"mass = 2", "mass = -2", "robot:11: this body is impossible: its mass is negative"},
      {"\"planar\"\n", "\"spatial\"\n", "robot:13: \"inertia\" must be a 3×3 matrix"},
      {"base = [-5", "bsae = [-5",
       R"(robot:16: unknown key "bsae"; the nearest known key is "base")"},
      {"rod = 400", "", R"(robot:21: the key "rod" is missing from this leg)"},
      {"rod = 400", "rod = \"400\"", R"(robot:28: "rod" must be a number, not the text "400")"},
      {"rod = 400", "rod = 4,5", "robot:28: this is not valid TOML"},
      {"sign = -1", "sign = 2", "robot:21: leg 2 (elbow): sign"},
      {"[-45, inf]", "[45, -45]", "robot:32: \"range\" must be [min, max]"},
      {"format", deep_key, "robot:1: a key has over 32 parts"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse_robot(edited(planar_text, fault[0], fault[1])); },
                ThrowsMessage<Error>(HasSubstr(fault[2])));
  }
}

}  // namespace
}  // namespace strutwork
