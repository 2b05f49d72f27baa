#include "learn/samples.hpp"

#include <algorithm>
#include <numeric>
#include <strutwork/core/error.hpp>

#include "arm/model.hpp"
#include "core/parallel.hpp"
#include "core/plain.hpp"

namespace strutwork {
namespace {

/// A block of candidate pairs, and what the model made of them.
struct Draw {
  static constexpr std::size_t rows = 4096;

  explicit Draw(int joints)
      : pairs{std::vector<double>(rows * joints), std::vector<Pose>(rows)}, outcomes(rows) {}

  void spread_joints(const std::vector<Range>& spans, Random& random) {
    auto value = pairs.q.begin();
    for (std::size_t row = 0; row < rows; ++row) {
      for (const Range& span : spans) *value++ = random.uniform(span.lower, span.upper);
    }
  }

  Pairs pairs;
  std::vector<Outcome> outcomes;
};

/// Calls fill(draw) until `count` rows have been `ok`, unless each is taking too many tries.
template <class Fill>
Pairs collect_pairs(int joints, std::size_t count, std::size_t most_tries_each,
                    const Progress& progress, const Fill& fill) {
  constexpr std::size_t first_verdict = 100'000;
  if (count == 0 || count > max_samples) throw Error("ask for 1 to 10,000,000 samples");
  Draw draw(joints);
  Pairs kept;
  for (std::size_t tried = 0; kept.poses.size() < count; tried += Draw::rows) {
    if (tried > first_verdict + most_tries_each * kept.poses.size()) {
      throw Error(
          "only " + std::to_string(kept.poses.size()) + " of " + std::to_string(tried) +
          " samples could be reached within the limits; give a box that the robot reaches more of");
    }
    if (progress) progress(0);
    fill(draw);
    for (std::size_t row = 0; row < Draw::rows && kept.poses.size() < count; ++row) {
      if (draw.outcomes[row].ok())
        append_pair(kept, joints_of(draw.pairs, row), draw.pairs.poses[row]);
    }
  }
  return kept;
}

/// The legs' ranges, if each is bounded and any values within them are worth a try.
std::optional<std::vector<Range>> independent_strokes(const Platform& platform) {
  if (platform.joint_count() != std::ssize(platform.freedoms())) return {};
  std::vector<Range> strokes;
  for (int i = 0; i < platform.joint_count(); ++i) {
    const Range& range = strokes.emplace_back(platform.spec().legs[i].range);
    if (!(range.upper - range.lower < (platform.is_rotary(i) ? pi : infinity))) return {};
  }
  return strokes;
}

/// How far the platform goes along `step` before a limit, or before it is held half as firmly.
double firm_travel(const Platform& platform, const Pose& start, const Vector6& step) {
  constexpr int parts = 200;
  const double least = platform.conditioning(start) / 2;
  int part = 1;
  for (; part < parts; ++part) {
    const Pose pose = displaced(start, step * part / parts);
    if (!platform.ik(pose).ok() || !(platform.conditioning(pose) > least)) break;
  }
  return step.norm() * part / parts;
}

/// The displacements from `start` that each freedom allows by itself.
std::array<Range, 6> firm_travels(const Platform& platform, const Pose& start) {
  const bool limited = std::ranges::all_of(platform.spec().legs, [](const Leg& leg) {
    return leg.range.upper - leg.range.lower < infinity;
  });
  const double farthest = platform.size() * (limited ? 0.5 : 0.15), widest = pi / 9;
  std::array<Range, 6> travels;
  travels.fill({0, 0});
  for (const int k : platform.freedoms()) {
    const Vector6 step = Vector6::Unit(k) * (k < 3 ? farthest : widest);
    travels[k] = {-firm_travel(platform, start, -step), firm_travel(platform, start, step)};
  }
  return travels;
}

/// A network must see every freedom move, or the rounding of a reading would defeat its loop.
std::array<Range, 6> thickened_box(const Platform& platform, const PoseBox& box) {
  std::array<Range, 6> spans;
  for (int k = 0; k < 6; ++k) spans[k] = {box.lower[k], box.upper[k]};
  for (const int k : platform.freedoms()) {
    const double margin = box.lower[k] < box.upper[k] ? 0 : 0.002 * (k < 3 ? platform.size() : 1);
    spans[k] = {box.lower[k] - margin, box.upper[k] + margin};
  }
  return spans;
}

/// Each joint's range, cut to one turn or, for a slide with no limit, to the arm's size.
std::vector<Range> joint_spans(const Arm& arm) {
  const ArmGeometry& geometry = arm.model().geometry;
  std::vector<Range> spans;
  for (int j = 0; j < arm.joint_count(); ++j) {
    const double lower = geometry.limits.lower[j], upper = geometry.limits.upper[j];
    double reach = arm.is_rotary(j) ? pi : arm.size();
    if (!geometry.periodic[j] && upper - lower < infinity) reach = infinity;
    spans.push_back(
        {max(lower, geometry.middle[j] - reach), min(upper, geometry.middle[j] + reach)});
  }
  return spans;
}

/// Moves an arm from `q` to a random pose in the box. Coordinates that the box leaves free are not
/// asked for, and nor is an orientation that is in it already, which a short arm could not meet.
JointResult moved_into_box(const Arm& arm, const PoseBox& box, const Joints& q, Random& random) {
  const auto stray_angle = [&](const Vector6& coordinates) {
    for (int k = 3; k < 6; ++k) {
      const double angle = nearest_turn(coordinates[k], (box.lower[k] + box.upper[k]) / 2);
      if (box.lower[k] < box.upper[k] && !(angle >= box.lower[k] && angle <= box.upper[k]))
        return true;
    }
    return false;
  };
  const auto coordinates_at = [&](const Joints& joints) {
    return PoseBox::at(arm.fk(joints).pose, box.euler).lower;
  };
  Vector6 target = coordinates_at(q);
  Task task{stray_angle(target) ? Aim::orientation : Aim::none};
  for (int k = 0; k < 6; ++k) {
    const bool bounded = box.lower[k] < box.upper[k];
    if (bounded) target[k] = random.uniform(box.lower[k], box.upper[k]);
    if (k < 3) task.position[k] = bounded;
  }
  if (task.aim == Aim::none && box.lower.head<3>() == box.upper.head<3>()) return {{Status::ok}, q};
  JointResult moved = arm.refine(box.pose(target), {q.data(), q.data() + q.size()}, {task});
  if (moved.ok() && stray_angle(coordinates_at(moved.q))) moved.status = Status::out_of_range;
  return moved;
}

}  // namespace

void require_pairs(const Pairs& pairs, int joints) {
  require_size("q", pairs.q.size(), pairs.poses.size() * joints);
  for (std::size_t row = 0; row < pairs.poses.size(); ++row) {
    if (!(joints_of(pairs, row).norm() < largest_joint_value &&
          is_usable(plain(pairs.poses[row])))) {
      throw Error("pair " + std::to_string(row + 1) + " has a missing or unusable number");
    }
  }
}

void require_sources(const TrainOptions& options, int joints) {
  require_pairs(options.measured, joints);
  if (!options.box) return;
  if (!options.measured.poses.empty()) throw Error("give a box or measured pairs, but not both");
  const Vector6 widths = options.box->upper - options.box->lower;
  if (!widths.allFinite() || widths.minCoeff() < 0 || widths.maxCoeff() == 0) {
    throw Error("the box needs finite bounds, each lower one first, and some width");
  }
}

Split split_pairs(const Pairs& pairs, Random& random, std::size_t most_training) {
  constexpr std::size_t fewest = 50;
  std::vector<std::size_t> rows(pairs.poses.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto before = [&](std::size_t a, std::size_t b) {
    const auto first = joints_of(pairs, a), second = joints_of(pairs, b);
    return std::lexicographical_compare(first.begin(), first.end(), second.begin(), second.end());
  };
  std::stable_sort(rows.begin(), rows.end(), before);
  rows.erase(std::unique(rows.begin(), rows.end(), std::not_fn(before)), rows.end());
  if (rows.size() < fewest) {
    throw Error("training needs at least " + std::to_string(fewest) +
                " distinct, usable pairs, and there are " + std::to_string(rows.size()));
  }
  std::shuffle(rows.begin(), rows.end(), random.engine());
  Split split;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool held_back = i % 5 == 0 || split.training.poses.size() == most_training;
    append_pair(held_back ? split.unseen : split.training, joints_of(pairs, rows[i]),
                pairs.poses[rows[i]]);
  }
  return split;
}

bool is_connected(const Platform& platform, const Pose& start, const Pose& pose) noexcept {
  const JointResult joints = platform.ik(pose);
  const Vector6 gap = difference(platform.fk(joints.q, {.guess = start}).pose, pose);
  return gap.head<3>().norm() / platform.size() + gap.tail<3>().norm() < 1e-6;
}

Pairs sample_platform(const Platform& platform, const Pose& start,
                      const std::optional<PoseBox>& box, std::size_t count, Random& random,
                      const Progress& progress) {
  const int joints = platform.joint_count();
  if (const auto strokes = independent_strokes(platform); strokes && !box) {
    const auto fill = [&](Draw& draw) {
      draw.spread_joints(*strokes, random);
      platform.fk(draw.pairs.q, draw.pairs.poses, draw.outcomes, {.guess = start}, {1});
    };
    return collect_pairs(joints, count, 200, progress, fill);
  }
  const std::array<Range, 6> spans =
      box ? thickened_box(platform, *box) : firm_travels(platform, start);
  const auto fill = [&](Draw& draw) {
    for (Pose& pose : draw.pairs.poses) {
      Vector6 values;
      for (int k = 0; k < 6; ++k) values[k] = random.uniform(spans[k].lower, spans[k].upper);
      pose = box ? box->pose(values) : displaced(start, values);
    }
    platform.ik(draw.pairs.poses, draw.pairs.q, draw.outcomes, {1});
    for (std::size_t row = 0; row < Draw::rows; ++row) {
      if (draw.outcomes[row].ok() && !is_connected(platform, start, draw.pairs.poses[row])) {
        draw.outcomes[row].status = Status::unreachable;
      }
    }
  };
  return collect_pairs(joints, count, 2000, progress, fill);
}

Pairs sample_arm(const Arm& arm, const std::optional<PoseBox>& box, std::size_t count,
                 Random& random, const Progress& progress) {
  const int joints = arm.joint_count();
  const std::vector<Range> spans = joint_spans(arm);
  const auto fill = [&](Draw& draw) {
    draw.spread_joints(spans, random);
    for (std::size_t row = 0; box && row < Draw::rows; ++row) {
      const JointResult moved = moved_into_box(arm, *box, joints_of(draw.pairs, row), random);
      Eigen::VectorXd::Map(&draw.pairs.q[row * joints], joints) =
          moved.ok() ? moved.q : JointVector::Constant(joints, not_a_number);
    }
    arm.fk(draw.pairs.q, draw.pairs.poses, draw.outcomes, {1});
  };
  return collect_pairs(joints, count, 100, progress, fill);
}

Random evaluation_random(const TrainingRecord& record) { return Random(~record.seed); }

}  // namespace strutwork
