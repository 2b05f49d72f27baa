// Run-time choice of instruction set.
//
// A module declares a struct of function pointers with the member
//   template <Isa> static const Table& table();
// Its *kernels.cpp, which is built once for each set, defines that template and instantiates it for
// `this_isa`. A model calls kernels<Table>() once, when it is built.
#pragma once

namespace strutwork {

enum class Isa { baseline, avx2, avx512 };

Isa active_isa() noexcept;

template <class Table>
const Table& kernels() noexcept {
#ifdef STRUTWORK_X86_ISAS
  if (active_isa() == Isa::avx512) return Table::template table<Isa::avx512>();
  if (active_isa() == Isa::avx2) return Table::template table<Isa::avx2>();
#endif
  return Table::template table<Isa::baseline>();
}

}  // namespace strutwork
