#pragma once

#include <array>
#include <cstdint>

namespace strutwork {

/// How much of a target's orientation the tool must take.
enum class Aim : std::uint8_t {
  none,
  direction,    ///< That of its z axis. The turn about that axis is free.
  orientation,  ///< All of it.
};

/// The part of a target pose that an arm must meet: by default, all of it.
struct Task {
  Aim aim = Aim::orientation;
  std::array<bool, 3> position{true, true, true};  ///< Whether each of x, y and z counts.

  /// How many numbers it sets.
  int coordinates() const noexcept {
    const int turns = aim == Aim::none ? 0 : aim == Aim::direction ? 2 : 3;
    return turns + int{position[0]} + int{position[1]} + int{position[2]};
  }
};

}  // namespace strutwork
