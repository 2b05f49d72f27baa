// Many descents at once in single precision, one to a lane. They only propose solutions.
#pragma once

#include "arm/kernels.hpp"
#include "arm/step.hpp"

namespace strutwork::STRUTWORK_ISA {

class Swarm {
  using T = FloatLanes;
  static constexpr int lanes = T::size;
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
  STRUTWORK_INLINE int search(int budget, double* nearest) {
    start_near_goal();
    T nearest_cost(never), nearest_q[max_joints];
    for (int j = 0; j < joints_; ++j) nearest_q[j] = q_[j];
    int iteration = 0;
    while (iteration < budget / lanes) {
      ++iteration;
      measure();
      const Mask<T> nearer = cost_ < nearest_cost;
      nearest_cost = select(nearer, cost_, nearest_cost);
      for (int j = 0; j < joints_; ++j) nearest_q[j] = select(nearer, q_[j], nearest_q[j]);
      step();
      const Mask<T> arrived = cost_ < T(arrival_cost);
      if (any(arrived) && offer(arrived)) break;
      const Mask<T> spent = arrived || poor_steps_ >= T(seed_patience);
      if (any(spent)) reseed(spent, iteration);
    }
    if (nearest) read_lane(nearest_q, least_lane(nearest_cost), nearest);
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
        step();
        const Mask<T> done =
            running && (cost_ < T(arrival_cost) || poor_steps_ >= T(start_patience) ||
                        Mask<T>(iteration == most_iterations));
        if (any(done) && offer(done && cost_ < T(hopeless_cost))) return total;
        running = running && !done;
      }
    }
    return total;
  }

 private:
  /// One more step from here usually reaches the limit of single precision.
  static constexpr float arrival_cost = 1e-5F;
  static constexpr float hopeless_cost = 1e-2F;
  /// A step is poor unless it cuts the least cost so far to this share.
  static constexpr float good_progress = 0.7F;
  static constexpr float seed_patience = 3, start_patience = 6;  ///< In poor steps.
  static constexpr float caution = 0.02F, least_damping = 3e-6F;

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

  /// Each lane takes the nearest of its own share of the seeds.
  STRUTWORK_INLINE void start_near_goal() {
    const Seeds& seeds = arm_.seeds;
    constexpr float turn_weight = 0.2F;
    const Vec3<float> position = narrowed<float>(goal_.frame.position);
    const Vec3<float> weight = narrowed<float>(goal_.weight);
    const Vec3<float> x_axis =
        narrowed<float>(goal_.frame.rotation.x) * (goal_.aim == Aim::orientation ? turn_weight : 0);
    const Vec3<float> z_axis =
        narrowed<float>(goal_.frame.rotation.z) * (goal_.aim != Aim::none ? turn_weight : 0);
    T least(never), chosen(0);
    for (int i = 0; i < Seeds::count; i += lanes) {
      const auto load = [i](const float(&columns)[3][Seeds::count]) STRUTWORK_LAMBDA {
        return Vec3{T::load_aligned(columns[0] + i), T::load_aligned(columns[1] + i),
                    T::load_aligned(columns[2] + i)};
      };
      const T distance = squared_norm(weighted(load(seeds.position) - position, weight)) -
                         dot(load(seeds.x_axis), x_axis) - dot(load(seeds.z_axis), z_axis);
      chosen = select(distance < least, T(static_cast<float>(i)), chosen);
      least = min(distance, least);
    }
    float first[lanes];
    chosen.store_unaligned(first);
    for (int j = 0; j < joints_; ++j) {
      q_[j] = from_lanes<T>(
          [&](int k) STRUTWORK_LAMBDA { return seeds.q[j][static_cast<int>(first[k]) + k]; });
    }
    forget(Mask<T>(true));
  }

  /// On each pass through the seeds, joints draw on different ones, so that no start is repeated.
  STRUTWORK_INLINE void reseed(const Mask<T>& mask, int iteration) {
    constexpr int groups = Seeds::count / lanes;
    for (int j = 0; j < joints_; ++j) {
      const int group = (iteration + j * (iteration / groups)) % groups;
      q_[j] = select(mask, T::load_aligned(arm_.seeds.q[j] + group * lanes), q_[j]);
    }
    forget(mask);
  }

  STRUTWORK_INLINE T lower(int joint) const { return T(static_cast<float>(bounds_.lower[joint])); }
  STRUTWORK_INLINE T upper(int joint) const { return T(static_cast<float>(bounds_.upper[joint])); }

  /// An angle is wrapped first, which lets it pass through the gap in its range.
  STRUTWORK_INLINE T confined(int joint, T value) const {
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

  STRUTWORK_INLINE void step() {
    local_.find_columns();
    for (int j = 0; j < joints_; ++j) {
      if (bounds_.lower[j] == -infinity && bounds_.upper[j] == infinity) continue;
      const T downhill = local_.column_times(j, local_.error);
      local_.freeze(
          j, (q_[j] <= lower(j) && downhill < T(0)) || (q_[j] >= upper(j) && downhill > T(0)));
    }
    T pull[6];
    local_.solve(cost_ * T(caution) + T(least_damping), pull);
    for (int j = 0; j < joints_; ++j) {
      q_[j] = confined(j, q_[j] + local_.column_times(j, pull) * local_.unit(j));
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
