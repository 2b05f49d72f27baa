#include <unistd.h>

#include <strutwork/io/files.hpp>
#include <strutwork/io/table.hpp>

#include "core/scalar.hpp"
#include "io/table/numbers.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

using testing::ElementsAre;

struct ScratchFile {
  explicit ScratchFile(std::string_view text = "") { write_file(path, text); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path.c_str()); }

  static inline int count = 0;
  std::string path =
      testing::TempDir() + "strutwork-" + std::to_string(getpid()) + '-' + std::to_string(++count);
};

const TableLayout two_joints{.units = {LengthUnit::mm, AngleUnit::deg},
                             .joints = {{"lift", false}, {"", true}}};

TEST(Numbers, ReadsOnlyWhatIsCertain) {
  EXPECT_EQ(read_number("1,234.5"), 1234.5);
  EXPECT_EQ(read_number("-1.234.567"), -1234567);
  EXPECT_EQ(read_number("1 234,5e1"), 12345);
  EXPECT_EQ(read_number("0,125"), 0.125);
  EXPECT_EQ(read_number("1,234", {','}), 1.234);
  EXPECT_EQ(read_number("1,234", {'.', true}), 1234);
  for (const char* text :
       {"1,234", "1,23,4", "1.2.3", "12 34", "+-1", "1e999", "0x10", "5-", "-", ","}) {
    EXPECT_FALSE(is_number(text)) << text;
  }
}

TEST(TableLayout, AnglesAreAboutTheirOwnAxesInAnyOrder) {
  const std::array<double, 6> values{1, 2, 3, 0.1, 0.2, 0.3};
  const auto turn = [&](int axis) {
    return from_rotation_vector(values[3 + axis] * Vector3::Unit(axis));
  };
  const Pose pose = TableLayout{.euler = EulerOrder("YZX")}.pose(values);
  EXPECT_LT(test::pose_error(pose, {{1, 2, 3}, turn(1) * turn(2) * turn(0)}), 1e-15);
}

TEST(TableLayout, NamesThatCouldBeMistakenGoByNumber) {
  const TableLayout layout{.joints = {{"X"}, {"q1"}, {"a"}, {"A"}, {"7"}, {"status"}, {"knee"}}};
  std::vector<std::string> names;
  for (const Column& column : layout.columns(Quantity::q)) names.push_back(column.name);
  EXPECT_THAT(names, ElementsAre("q1", "q2", "q3", "q4", "q5", "q6", "knee"));
}

TEST(Table, ReadsAllAsSI) {
  const ScratchFile file(
      "t [ms],lift,q2,qd1 [m/min],qd2 [rpm],qdd1 [m/s^2],qdd2,tau1 [kN],tau2 (N m)\n"
      "500,250,90,60,30,2,180,1.5,7\n\n"
      "600,,0,0,0,0,0,0,0\n"
      "700,1,two,0,0,0,0,0,0\n");
  TableReader table(file.path, two_joints, {Quantity::q});
  for (auto quantity : {Quantity::time, Quantity::q, Quantity::qd, Quantity::qdd, Quantity::tau}) {
    table.select(quantity);
  }
  const InputRows rows = table.read_all();
  EXPECT_THAT(rows.lines, ElementsAre(2, 4, 5));
  EXPECT_THAT(rows.t, ElementsAre(0.5, 0.6, testing::IsNan()));
  EXPECT_TRUE(rows.row(rows.q, 0).isApprox(Eigen::Vector2d(0.25, pi / 2)));
  EXPECT_TRUE(rows.row(rows.qd, 0).isApprox(Eigen::Vector2d(1, pi)));
  EXPECT_TRUE(rows.row(rows.qdd, 0).isApprox(Eigen::Vector2d(2, pi)));
  EXPECT_TRUE(rows.row(rows.tau, 0).isApprox(Eigen::Vector2d(1500, 7)));
  EXPECT_THAT(std::span(rows.q).subspan(2, 3), ElementsAre(testing::IsNan(), 0, testing::IsNan()));
}

// Two whole turns about z, over more rows than one block holds.
TEST(Table, AMotionStaysContinuous) {
  constexpr int count = 17'000;
  std::string text = "t,lift,q2\n";
  for (int i = 0; i < count; ++i) text += "0,0," + std::to_string(720.0 * i / count) + '\n';
  const ScratchFile input(text), output;
  const auto spin = [](const InputRows& in, ResultRows& out) {
    for (std::size_t row = 0; row < out.count; ++row) {
      out.poses[row].orientation =
          from_rotation_vector({0, 0, nearest_turn(in.q[2 * row + 1], 0.0)});
      out.outcomes[row].status = Status::ok;
    }
  };
  for (const bool quaternion : {false, true}) {
    TableLayout layout = two_joints;
    layout.freedoms = {5};
    layout.quaternion = quaternion;
    TableReader table(input.path, layout, {Quantity::q});
    table.select(Quantity::q);
    EXPECT_EQ(table.stream({.results = {Quantity::pose}, .solve = spin}, output.path), "");

    TableReader written(output.path, layout, {Quantity::pose});
    written.select_extra({layout.columns(Quantity::pose)[0]});
    const std::vector<double> first_column = written.read_all().extra;
    ASSERT_EQ(first_column.size(), count);
    for (int i = 0; i < count; ++i) {
      const double angle = 4 * pi * i / count;
      ASSERT_NEAR(first_column[i], quaternion ? std::cos(angle / 2) : angle, 1e-7) << i;
    }
  }
}

TEST(Table, AJobMayLookAhead) {
  constexpr std::size_t count = 17'000;
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += std::to_string(i) + ",0\n";
  const ScratchFile input(text), output;
  TableReader table(input.path, {.joints = two_joints.joints}, {Quantity::q});
  table.select(Quantity::q);
  std::size_t answered = 0;
  const auto check = [&](const InputRows& in, ResultRows& out) {
    EXPECT_EQ(in.first, answered);
    EXPECT_EQ(in.q[0], answered);
    answered += out.count;
    EXPECT_EQ(in.count - out.count, answered < count ? 2 : 0);
  };
  table.stream({.lookahead = 2, .solve = check}, output.path);
  EXPECT_EQ(answered, count);
}

TEST(Table, KeepsTheFreedomsThatArePresent) {
  const ScratchFile position("z,x,y\n3,1,2\n"), turned("x,y,z,qw,qx,qy,qz\n");
  TableReader table(position.path, two_joints, {Quantity::pose});
  EXPECT_THAT(table.keep_present_freedoms(), ElementsAre(0, 1, 2));
  table.select(Quantity::pose);
  EXPECT_EQ(to_csv(table.read_all(), table.layout(), {Quantity::pose}), "x,y,z\n1,2,3\n");
  EXPECT_EQ(TableReader(turned.path, two_joints, {Quantity::pose}).keep_present_freedoms().size(),
            6);
}

}  // namespace
}  // namespace strutwork
