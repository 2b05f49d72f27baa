#include "core/lanes.hpp"
#include "mechanism/elimination_kernel.hpp"
#include "mechanism/tree_kernel.hpp"

namespace strutwork {

template <Isa>
const MechanismKernels& MechanismKernels::table() {
  namespace isa = STRUTWORK_ISA;
  static constexpr MechanismKernels kernels{isa::place,          isa::factor, isa::find_basis,
                                            isa::solve_rows,     isa::move,   isa::tree_forces,
                                            isa::inertial_forces};
  return kernels;
}
template const MechanismKernels& MechanismKernels::table<STRUTWORK_ISA::this_isa>();

}  // namespace strutwork
