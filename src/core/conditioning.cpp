#include "core/conditioning.hpp"

#include "core/ldlt.hpp"

namespace strutwork {

// With gram = L·Lᵀ and `rank` columns in L, Lᵀ·L has gram's other eigenvalues but not its zeros.
double gram_conditioning(Matrix6 gram, int rank) noexcept {
  if (rank < 1 || !gram.allFinite()) return not_a_number;
  Matrix6 factor = Matrix6::Zero();
  for (int k = 0; k < rank; ++k) {
    int pivot = 0;
    if (!(gram.diagonal().maxCoeff(&pivot) > 0)) return 0;
    factor.col(k) = gram.col(pivot) / std::sqrt(gram(pivot, pivot));
    gram -= factor.col(k).lazyProduct(factor.col(k).transpose());
  }
  Ldlt<6, double> product;
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j <= i; ++j) product.a[i][j] = factor.col(i).dot(factor.col(j));
    if (i >= rank) product.a[i][i] = 1;
  }
  product.factor();
  double inverse_trace = 0;
  for (int k = 0; k < rank; ++k) inverse_trace += product.inverse_diagonal(k);
  return product.is_positive() ? rank / std::sqrt(factor.squaredNorm() * inverse_trace) : 0;
}

}  // namespace strutwork
