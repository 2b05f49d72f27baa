// Many descents at once in single precision, one to a lane. They only propose solutions.
#pragma once

#include <algorithm>

#include "arm/kernels.hpp"
#include "arm/step.hpp"

namespace strutwork::STRUTWORK_ISA {

class Swarm {
  // More lanes than a leaf has seeds would save fewer iterations than they cost.
  static constexpr int lanes = std::min<int>(FloatLanes::size, Seeds::leaf_size);
  using T = xsimd::make_sized_batch_t<float, lanes>;
  static constexpr float never = std::numeric_limits<float>::infinity();

 public:
  STRUTWORK_INLINE Swarm(const ArmGeometry& arm, const Goal& goal, const JointBounds& bounds,
                         Candidates& candidates)
      : arm_(arm),
        goal_(goal),
        bounds_(bounds),
        candidates_(candidates),
        joints_(arm.chain.joint_count),
        local_(arm.rough_chain, goal) {}

  /// Starts from the seeds nearest the goal. A lane that arrives or stalls takes another seed.
  STRUTWORK_INLINE int search(const SearchPlan& plan) {
    for (int j = 0; j < joints_; ++j) q_[j] = T(0);
    sow(Mask<T>(true), plan.bearing, 0);
    T nearest_cost(never), nearest_q[max_joints];
    for (int j = 0; j < joints_; ++j) nearest_q[j] = q_[j];
    // Most searches end within these, which are quicker for only clamping joints to their limits.
    constexpr int free_iterations = 5;
    int iteration = 0, round = 0;
    while (iteration < plan.budget / lanes) {
      ++iteration;
      measure();
      step(iteration > free_iterations);
      const Mask<T> arrived = has_arrived();
      if (any(arrived) && offer(arrived)) break;
      const Mask<T> spent = arrived || poor_steps_ >= T(seed_patience);
      if (!any(spent)) continue;
      const Mask<T> nearer = spent && cost_ < nearest_cost;
      nearest_cost = select(nearer, cost_, nearest_cost);
      for (int j = 0; j < joints_; ++j) nearest_q[j] = select(nearer, q_[j], nearest_q[j]);
      sow(spent, plan.bearing, ++round);
    }
    if (plan.nearest) read_lane(nearest_q, least_lane(nearest_cost), plan.nearest);
    return iteration;
  }

  /// Follows each row of `starts` until it arrives or stalls, and then offers it.
  STRUTWORK_INLINE int search_from(const double* starts, std::size_t rows) {
    constexpr int most_iterations = 40;
    int total = 0;
    for (std::size_t first = 0; first < rows; first += lanes) {
      const int count = rows - first < lanes ? static_cast<int>(rows - first) : lanes;
      start_at(starts + first * joints_, count);
      Mask<T> running = lane_numbers() < T(static_cast<float>(count));
      for (int iteration = 1; any(running); ++iteration) {
        ++total;
        measure();
        step(true);
        const Mask<T> done = running && (has_arrived() || poor_steps_ >= T(start_patience) ||
                                         Mask<T>(iteration == most_iterations));
        if (any(done) && offer(done && cost_ < T(hopeless_cost))) return total;
        running = running && !done;
      }
    }
    return total;
  }

 private:
  static constexpr float hopeless_cost = 1e-2F;
  /// A step is poor unless it cuts the least cost so far to this share.
  static constexpr float good_progress = 0.7F;
  static constexpr float seed_patience = 3, start_patience = 6;  ///< In poor steps.
  static constexpr float caution = 0.01F, least_damping = 3e-6F;

  /// The next step leaves an error of about the cost. A tolerance that single precision can meet is
  /// worth waiting for, since that saves a step in double precision.
  STRUTWORK_INLINE Mask<T> has_arrived() const {
    return cost_ < T(goal_.tolerance > 5e-7 * goal_.lever ? 4e-7F : 1e-5F);
  }

  STRUTWORK_INLINE static T lane_numbers() {
    return from_lanes<T>([](int k) STRUTWORK_LAMBDA { return static_cast<float>(k); });
  }

  STRUTWORK_INLINE static int least_lane(const T& values) {
    float lane[lanes];
    values.store_unaligned(lane);
    int least = 0;
    float smallest = lane[0];
    STRUTWORK_UNROLL
    for (int k = 1; k < lanes; ++k) {
      least = lane[k] < smallest ? k : least;
      smallest = lane[k] < smallest ? lane[k] : smallest;
    }
    return least;
  }

  STRUTWORK_INLINE void read_lane(const T* q, int k, double* row) const {
    for (int j = 0; j < joints_; ++j) row[j] = q[j].get(k);
  }

  STRUTWORK_INLINE void forget(const Mask<T>& mask) {
    least_cost_ = select(mask, T(never), least_cost_);
    poor_steps_ = select(mask, T(0), poor_steps_);
    age_ = select(mask, T(0), age_);
  }

  STRUTWORK_INLINE void start_at(const double* rows, int count) {
    for (int j = 0; j < joints_; ++j) {
      q_[j] = confined(j, from_lanes<T>([&](int k) STRUTWORK_LAMBDA {
                         return static_cast<float>(rows[(k < count ? k : 0) * joints_ + j]);
                       }));
    }
    forget(Mask<T>(true));
  }

  /// Gives the lanes in `mask` new seeds: near the goal and turned to it in the first rounds, and
  /// then from anywhere, since a bearing can mislead.
  STRUTWORK_INLINE void sow(const Mask<T>& mask, const Bearing& bearing, int round) {
    constexpr int near_rounds = 8;
    const bool near = round < near_rounds;
    const int group = near ? (bearing.seed / lanes) ^ round : round * Seeds::scattering_stride;
    const auto load = [&](int row) STRUTWORK_LAMBDA {
      return T::load_aligned(arm_.seeds.values(group * lanes % Seeds::count, row, joints_));
    };
    for (int j = 0; j < joints_; ++j) {
      T seed = load(j);
      if (near && j == 0) seed += bearing.first_turn - load(joints_);
      if (near && j == joints_ - 1) seed += bearing.last_turn - load(joints_ + 1);
      q_[j] = select(mask, confined(j, seed), q_[j]);
    }
    forget(mask);
  }

  STRUTWORK_INLINE T lower(int joint) const { return T(static_cast<float>(bounds_.lower[joint])); }
  STRUTWORK_INLINE T upper(int joint) const { return T(static_cast<float>(bounds_.upper[joint])); }

  STRUTWORK_INLINE bool is_bounded(int joint) const {
    return bounds_.lower[joint] > -infinity || bounds_.upper[joint] < infinity;
  }

  /// An angle is wrapped first, which lets it pass through the gap in its range.
  STRUTWORK_INLINE T confined(int joint, T value) const {
    if (!is_bounded(joint)) return value;
    if (arm_.periodic[joint])
      value = nearest_turn(value, T(static_cast<float>(arm_.middle[joint])));
    return min(upper(joint), max(lower(joint), value));
  }

  STRUTWORK_INLINE void measure() {
    local_.find_error(q_);
    cost_ = local_.cost();
    poor_steps_ += select(cost_ < least_cost_ * T(good_progress), T(0), T(1));
    least_cost_ = min(cost_, least_cost_);
  }

  STRUTWORK_INLINE void step(bool heed_limits) {
    // A joint at a limit is left out while the way downhill leads past it.
    Ldlt<6, T> normal;
    normal.clear();
    local_.find_columns([&](int j, T(&column)[6]) STRUTWORK_LAMBDA {
      if (heed_limits && is_bounded(j)) {
        const T downhill = dot_six(column, local_.error);
        const Mask<T> stuck = select(downhill < T(0), q_[j] - lower(j), upper(j) - q_[j]) <= T(0);
        STRUTWORK_UNROLL
        for (T& entry : column) entry = select(stuck, T(0), entry);
      }
      normal.add_outer(column, column);
    });
    T pull[6];
    local_.solve(normal, cost_ * T(caution) + T(least_damping), pull);
    for (int j = 0; j < joints_; ++j) {
      q_[j] = confined(j, q_[j] + dot_six(local_.columns[j], pull) * local_.unit(j));
    }
    age_ += T(1);
  }

  /// Offers the lanes in `mask`, nearest first. Returns true if that ends the search.
  STRUTWORK_INLINE bool offer(const Mask<T>& mask) {
    for (T waiting = select(mask, cost_, T(never)); any(waiting < T(never));) {
      const int k = least_lane(waiting);
      double row[max_joints];
      read_lane(q_, k, row);
      if (candidates_.offer(row, static_cast<int>(age_.get(k)))) return true;
      waiting = select(lane_numbers() == T(static_cast<float>(k)), T(never), waiting);
    }
    return false;
  }

  const ArmGeometry& arm_;
  const Goal& goal_;
  const JointBounds& bounds_;
  Candidates& candidates_;
  int joints_;
  Linearisation<T, float> local_;
  T q_[max_joints];
  T cost_ = 0, least_cost_ = 0, poor_steps_ = 0, age_ = 0;
};

}  // namespace strutwork::STRUTWORK_ISA
