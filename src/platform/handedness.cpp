#include "platform/handedness.hpp"

#include <Eigen/LU>

namespace strutwork {

bool same_handedness(int count, const double (*a)[6], const double (*b)[6],
                     const Vector6& mask) noexcept {
  Matrix6 overlap = Matrix6::Zero();
  for (int k = 0; k < 6; ++k) {
    overlap(k, k) = 1 - mask[k];
    for (int i = 0; i < count; ++i) overlap.col(k) += Vector6(a[i]) * b[i][k];
  }
  return overlap.determinant() > 0;
}

}  // namespace strutwork
