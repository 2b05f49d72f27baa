#include <strutwork/core/error.hpp>
#include <strutwork/core/euler.hpp>

#include "core/random.hpp"
#include "core/scalar.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

class EveryOrder : public testing::TestWithParam<const char*> {
 protected:
  EulerOrder order{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Euler, EveryOrder,
                         testing::Values("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "XYX", "XZX",
                                         "YXY", "YZY", "ZXZ", "ZYZ"));

TEST_P(EveryOrder, AnglesReadBack) {
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const double middle = random.uniform(-1.5, 1.5) + (order.repeats_axis() ? pi / 2 : 0);
    const Vector3 angles(random.uniform(-3, 3), middle, random.uniform(-3, 3));
    EXPECT_LT((order.angles(order.rotation(angles)) - angles).norm(), 1e-13);
  }
}

TEST_P(EveryOrder, KeepsTheRotationAtAndNearGimbalLock) {
  for (const double side : {0.0, pi}) {
    for (const double miss : {0.0, 1e-15, 1e-10, -1e-8, 1e-5}) {
      const double lock = side - (order.repeats_axis() ? 0 : pi / 2);
      const Quaternion rotation = order.rotation({0.7, lock + miss, -1.1});
      EXPECT_LT(order.rotation(order.angles(rotation)).angularDistance(rotation), 1e-14);
    }
  }
}

TEST_P(EveryOrder, StaysContinuousThroughLockAndPastAFullTurn) {
  Vector3 previous(0, -pi / 4, 0);
  for (int i = 0; i <= 400; ++i) {
    const Vector3 angles(0.03 * i, pi * (i - 25) / 100, 0.4);
    previous = order.angles_near(order.rotation(angles), previous);
    ASSERT_LT((previous - angles).norm(), 1e-12) << i;
  }
}

TEST(Euler, NameIsTheMatrixProduct) {
  const Quaternion rotation = EulerOrder("ZYX").rotation({pi / 2, 0, pi / 2});
  EXPECT_LT((rotation * Vector3::UnitY() - Vector3::UnitZ()).norm(), 1e-15);
  EXPECT_LT((rotation * Vector3::UnitX() - Vector3::UnitY()).norm(), 1e-15);
}

TEST(Euler, RefusesLowerCaseAndSaysWhatToWrite) {
  EXPECT_THAT([] { return EulerOrder("xyz"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("write \"ZYX\"")));
  EXPECT_THROW(EulerOrder("XXY"), Error);
}

}  // namespace
}  // namespace strutwork
