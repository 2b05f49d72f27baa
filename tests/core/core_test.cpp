#include <atomic>
#include <strutwork/core/error.hpp>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/scalar.hpp"
#include "support/allocations.hpp"
#include "support/expect.hpp"

namespace strutwork {
namespace {

TEST(Pose, MatrixReadsBackAtEveryAngle) {
  Random random(1);
  for (const double angle : {0.0, 1e-12, 1.0, 3.0, pi}) {
    for (int i = 0; i < 50; ++i) {
      const Pose pose{random.in_cube(1),
                      from_rotation_vector(random.in_cube(1).normalized() * angle)};
      EXPECT_LT(test::pose_error(Pose::from_matrix(pose.matrix()), pose), 2e-15);
    }
  }
}

TEST(Pose, RefusesMatricesThatAreNotRigid) {
  EXPECT_FALSE(Pose::from_matrix(Eigen::Vector4d(1, 1, -1, 1).asDiagonal()).position.allFinite());
  EXPECT_FALSE(Pose::from_matrix(Eigen::Vector4d(2, 2, 2, 1).asDiagonal()).position.allFinite());
}

TEST(Pose, ResolvesTinyRotations) {
  const Vector6 step{0, 0, 0, 1e-12, 0, 0};
  const Pose from{Vector3::Zero(), Random(2).rotation()};
  EXPECT_LT((difference(displaced(from, step), from) - step).norm(), 1e-15);
}

TEST(Parallel, VisitsEveryItemOnce) {
  std::vector<int> visits(1003);
  for_each_chunk(visits.size(), 10, {.threads = 4}, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) ++visits[i];
  });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(Parallel, ProgressCanCancel) {
  int chunks = 0;
  const Execution cancelling{1, [](double) { throw Error("cancelled"); }};
  EXPECT_THROW(for_each_chunk(100, 1, cancelling, [&](auto, auto) { ++chunks; }), Error);
  EXPECT_EQ(chunks, 1);
}

TEST(AllocationCounter, SeesNewAndEigen) {
  std::vector<int> list;
  Vector vector;
  EXPECT_EQ(test::count_allocations([&] { list.resize(100); }), 1);
  EXPECT_EQ(test::count_allocations([&] { vector.resize(100); }), 1);
}

}  // namespace
}  // namespace strutwork
