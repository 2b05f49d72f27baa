#include <array>
#include <strutwork/core/status.hpp>

namespace strutwork {

std::string_view to_string(Status status) noexcept {
  constexpr std::array<std::string_view, 7> names{"ok",       "out_of_range",   "unreachable",
                                                  "singular", "no_convergence", "inconsistent",
                                                  "bad_input"};
  return names[static_cast<int>(status)];
}

}  // namespace strutwork
