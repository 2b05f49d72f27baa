#include <strutwork/io/motion.hpp>

#include "io/table/wrench_columns.hpp"
#include "io/text.hpp"

namespace strutwork {
namespace {

template <class T>
std::vector<T> first_rows(const std::vector<T>& values, std::size_t of, std::size_t count) {
  return {values.begin(), values.begin() + (of > 0 ? values.size() / of * count : 0)};
}

template <class T>
void fill_if_absent(std::vector<T>& column, std::vector<T>& found) {
  if (column.empty()) column = std::move(found);
}

}  // namespace

WrenchReader::WrenchReader(TableReader& table) {
  const Columns all = wrench_columns();
  for (int entry = 0; entry < 6; ++entry) {
    if (!table.has(all[entry])) continue;
    table.select_extra({all[entry]});
    entries_.push_back(entry);
  }
}

std::vector<Vector6> WrenchReader::read(const InputRows& input) const {
  std::vector<Vector6> wrenches(input.count, Vector6::Zero());
  for (std::size_t row = 0; row < input.count; ++row) {
    const double* value = input.row(input.extra, row).data();
    for (const int entry : entries_) wrenches[row][entry] = *value++;
  }
  return wrenches;
}

MotionReader::MotionReader(TableReader& table, Quantity position)
    : joints_(position == Quantity::q), source_(table.source()), wrench_(table) {
  const Quantity speed = joints_ ? Quantity::qd : Quantity::velocity;
  const Quantity acceleration = joints_ ? Quantity::qdd : Quantity::acceleration;
  const bool timed = table.has(Quantity::time);
  differentiates_ = timed && !(table.has(speed) && table.has(acceleration));
  moves_ = timed || table.has(speed) || table.has(acceleration);
  table.select(position);
  if (timed) table.select(Quantity::time);
  for (const Quantity rate : {speed, acceleration}) {
    // Without t, one rate needs the other: to take it as 0 could give wrong forces in silence.
    if (timed ? table.has(rate) : moves_) table.select(rate);
  }
  table.watch_rounding();
  for (const TableJoint& joint : table.layout().joints) rotary_.push_back(joint.rotary);
}

std::size_t MotionReader::lookahead() const noexcept {
  return differentiates_ ? Differentiator::rounded_lookahead : 0;
}

MotionRows MotionReader::next(const InputRows& input, std::size_t count) {
  const auto take = [&](const auto& values) { return first_rows(values, input.count, count); };
  MotionRows motion{{count, take(input.t), take(input.poses), take(input.velocity),
                     take(input.acceleration), take(input.q), take(input.qd), take(input.qdd)}};
  motion.wrenches = take(wrench_.read(input));
  motion.rounding = input.rounding;
  if (differentiates_) differentiate(input, motion);
  motion.velocity.resize(motion.poses.size(), Vector6::Zero());
  motion.acceleration.resize(motion.poses.size(), Vector6::Zero());
  motion.qd.resize(motion.q.size());
  motion.qdd.resize(motion.q.size());
  return motion;
}

void MotionReader::differentiate(const InputRows& input, MotionRows& motion) {
  if (input.first == 0 && input.count > 0 && input.count < 3) {
    throw error_at(
        source_, 0,
        "finding rates from t takes at least three rows; for static forces, leave t out");
  }
  try {
    if (joints_) {
      std::vector<double> qd(motion.q.size()), qdd(motion.q.size());
      differentiator_.next(input.t, input.q, rotary_, qd, qdd, input.rounding);
      fill_if_absent(motion.qd, qd);
      fill_if_absent(motion.qdd, qdd);
    } else {
      std::vector<Vector6> velocity(motion.count), acceleration(motion.count);
      differentiator_.next(input.t, input.poses, velocity, acceleration, input.rounding);
      fill_if_absent(motion.velocity, velocity);
      fill_if_absent(motion.acceleration, acceleration);
    }
  } catch (const PartError& error) {
    throw error_at(source_, input.lines[error.part()], error.what());
  }
}

}  // namespace strutwork
