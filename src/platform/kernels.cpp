#include "platform/fk/batch.hpp"
#include "platform/fk/continuation.hpp"

namespace strutwork {
namespace STRUTWORK_ISA {
namespace {

/// The turn of a crank's angle that is within range, if one of its neighbours is.
template <class T>
STRUTWORK_INLINE T turn_in_range(const LegGeometry& leg, const T& q) {
  const T other = select(q < T(leg.range.lower), q + 2 * pi, q - 2 * pi);
  return select(!in_range(leg, q) && in_range(leg, other), other, q);
}

template <class T>
STRUTWORK_INLINE void ik_group(const PlatformGeometry& platform, const double* poses,
                               const double* previous, double* q, Outcome* outcomes, int rows) {
  const Placement<T> pose = load_pose<T>(poses, rows);
  const Mask<T> usable = is_usable(pose), allowed = usable && keeps_to_freedoms(platform, pose);
  const Mat3<T> rotation = rotation_matrix(pose.orientation);
  const Vec3<T> centroid =
      centroid_at(platform, pose.position, rotation) * select(allowed, T(1), T(not_a_number));
  Mask<T> reached = allowed, within = allowed;
  for (int i = 0; i < platform.leg_count; ++i) {
    const LegGeometry& leg = platform.legs[i];
    const bool continues = previous != nullptr && abs(previous[i]) < infinity;
    T value =
        joint_reaching(leg, centroid + rotation * leg.joint, T(continues ? previous[i] : leg.home));
    if (leg.kind == LegKind::crank && !continues) value = turn_in_range(leg, value);
    reached = reached && abs(value) < T(infinity);
    within = within && in_range(leg, value);
    store_column(value, q + i, platform.leg_count, rows);
  }
  const T failure = select(usable, code<T>(Status::unreachable), code<T>(Status::bad_input));
  const T success = select(within, code<T>(Status::ok), code<T>(Status::out_of_range));
  store_outcomes(select(reached, success, failure), select(reached, T(0), T(not_a_number)), T(0),
                 outcomes, rows);
}

void ik(const PlatformGeometry& platform, const double* pose, const double* previous, double* q,
        Outcome* outcome) {
  ik_group<double>(platform, pose, previous, q, outcome, 1);
}

void ik_batch(const PlatformGeometry& platform, const double* poses, double* q, Outcome* outcomes,
              std::size_t count) {
  for_each_group<Lanes>(count, [&](std::size_t first, int rows) {
    ik_group<Lanes>(platform, poses + first * pose_stride, nullptr, q + first * platform.leg_count,
                    outcomes + first, rows);
  });
}

template <class Motion>
constexpr PlatformKernels kernels_for{
    linearise<Motion>, settle<Motion>, leap<Motion>, leap_batch<Motion>, follow<Motion>, ik,
    ik_batch};

}  // namespace
}  // namespace STRUTWORK_ISA

template <Isa>
const PlatformKernelTable& PlatformKernelTable::table() {
  using namespace STRUTWORK_ISA;
  static constexpr PlatformKernelTable all{
      {kernels_for<Spatial>, kernels_for<Planar>, kernels_for<Translating>}};
  return all;
}
template const PlatformKernelTable& PlatformKernelTable::table<STRUTWORK_ISA::this_isa>();

}  // namespace strutwork
