// The proofs are only as good as a cell's bounds, so these try to break them.
#include "analysis/workspace/cell.hpp"

#include "support/expect.hpp"
#include "support/platforms.hpp"

namespace strutwork::test {
namespace {

PlatformSpec with_every_limit(PlatformSpec spec) {
  const JointVector home = Platform(spec).ik(spec.home.value()).q;
  for (int i = 0; i < home.size(); ++i) {
    Leg& leg = spec.legs[i];
    leg.range = {home[i] - 0.3, home[i] + 0.3};
    leg.base_cone.angle = leg.platform_cone.angle = 0.5;
    leg.diameter = 0.03;
  }
  return spec;
}

struct Claims {
  int clear = 0, ruled_out = 0, regular = 0;
};

/// Checks what a cell claims against poses at its corners and inside it.
void check_cell(const WorkspaceModel& model, const Vector6& centre, const Vector6& half_widths,
                Random& random, Claims& claims) {
  const Cell cell = box_cell({}, centre, half_widths);
  const CellBounds bounds(model, cell);
  const bool regular = !bounds.obstacle() && bounds.is_regular();
  claims.clear += bounds.is_clear() ? 1 : 0;
  claims.ruled_out += bounds.obstacle() ? 1 : 0;
  claims.regular += regular ? 1 : 0;
  for (int sample = 0; sample < 12; ++sample) {
    const Vector6 where =
        Vector6::NullaryExpr([&] { return std::clamp(random.uniform(-3, 3), -1.0, 1.0); });
    const Cell point{PoseBox().pose(centre + where.cwiseProduct(half_widths))};
    const CellBounds exact(model, point);
    ASSERT_FALSE(bounds.is_clear() && exact.obstacle());
    ASSERT_FALSE(bounds.obstacle() && !exact.obstacle());
    ASSERT_FALSE(regular && !exact.obstacle() && !same_side(model, bounds.lines(), exact.lines()));
  }
}

class Cells : public testing::TestWithParam<Family> {};
INSTANTIATE_TEST_SUITE_P(Families, Cells, testing::ValuesIn(families),
                         testing::PrintToStringParamName());

TEST_P(Cells, ClaimNothingFalseNearAnyLimit) {
  Random random(11);
  const PlatformSpec unlimited = random_spec(GetParam(), random);
  Claims claims;
  for (const PlatformSpec& spec : {unlimited, with_every_limit(unlimited)}) {
    const WorkspaceModel model{Platform(spec)};
    const auto draw = [&]() -> Vector6 {
      return Vector6::NullaryExpr([&] { return random.normal(); }).cwiseProduct(model.mask);
    };
    for (int ray = 0; ray < 20; ++ray) {
      const Pose edge = travel_from(model, spec.home.value(), draw(), 2).pose;
      for (int trial = 0; trial < 30; ++trial) {
        const double size = std::pow(10, random.uniform(-3, -0.5));
        check_cell(model, PoseBox::at(edge).lower + draw() * 2 * size, draw().cwiseAbs() * size,
                   random, claims);
      }
    }
  }
  EXPECT_GT(std::min({claims.clear, claims.ruled_out, claims.regular}), 10);
}

}  // namespace
}  // namespace strutwork::test
