// Any text is refused with an Error, or gives a robot whose own text reads back.
#include <cstdint>
#include <strutwork/core/error.hpp>
#include <strutwork/io/columns.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace strutwork;
  std::string written;
  try {
    written = to_toml(parse_robot({reinterpret_cast<const char*>(data), size}));
  } catch (const Error&) {
    return 0;
  }
  table_layout(parse_robot(written)).columns(Quantity::q);
  return 0;
}
