#pragma once

#include <cstdint>
#include <string_view>

namespace strutwork {

/// FNV-1a, which any change to one byte alters.
inline std::uint64_t checksum(std::string_view bytes) noexcept {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

}  // namespace strutwork
