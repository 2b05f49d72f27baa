#include "core/dispatch.hpp"

#include <array>
#include <cstdlib>
#include <strutwork/core/batch.hpp>

namespace strutwork {
namespace {

constexpr std::array<std::string_view, 3> isa_names{"baseline", "avx2", "avx512"};

Isa widest_isa() {
#ifdef STRUTWORK_X86_ISAS
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    return Isa::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Isa::avx2;
#endif
  return Isa::baseline;
}

Isa choose_isa() {
  const Isa widest = widest_isa();
  if (const char* wanted = std::getenv("STRUTWORK_ISA")) {
    for (int i = 0; i < static_cast<int>(widest); ++i) {
      if (isa_names[i] == wanted) return static_cast<Isa>(i);
    }
  }
  return widest;
}

}  // namespace

Isa active_isa() noexcept {
  static const Isa isa = choose_isa();
  return isa;
}

std::string_view instruction_set() noexcept { return isa_names[static_cast<int>(active_isa())]; }

}  // namespace strutwork
