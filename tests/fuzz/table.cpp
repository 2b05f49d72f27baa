// Any bytes are refused with an Error, or stream to a table that reads back with as many rows.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <strutwork/core/error.hpp>
#include <strutwork/io/table.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace strutwork;
  static const TableLayout layout = table_layout(load_example("tran-vu"));
  const std::string input = "table-in.csv", output = "table-out.csv";
  std::ofstream(input).write(reinterpret_cast<const char*>(data), size);
  unlink(output.c_str());

  std::size_t count = 0;
  const auto copy_poses = [&](const InputRows& in, ResultRows& out) {
    count += out.count;
    if (!in.poses.empty()) out.poses = in.poses;
    for (Outcome& outcome : out.outcomes) outcome.status = Status::ok;
  };
  try {
    TableReader table(input, layout, {Quantity::q}, {.execution = {1}});
    for (const Quantity quantity :
         {Quantity::time, Quantity::pose, Quantity::velocity, Quantity::q}) {
      if (table.has(quantity)) table.select(quantity);
    }
    table.rounding();
    table.stream({.results = {Quantity::pose}, .solve = copy_poses}, output);
  } catch (const Error&) {
    return 0;
  }
  if (TableReader(output, layout, {Quantity::pose}).read_all().count != count) std::abort();
  return 0;
}
