// The arm's calls that are built for each instruction set.
#pragma once

#include <cstddef>
#include <strutwork/core/status.hpp>

#include "arm/chain.hpp"
#include "core/dispatch.hpp"

namespace strutwork {

struct DescentPlan {
  const JointBounds* bounds;
  int max_iterations;
  /// If set, at least one step is taken, and this gets the point to continue a motion from. That is
  /// the answer, unless the start was good enough to be one: then it is that step's end, unchecked.
  double* onward = nullptr;
  /// If set, the first step also takes back any motion from these joint values that does not move
  /// the tool.
  const double* anchor = nullptr;
};

struct DescentEnd {
  double cost;  ///< The squared norm of the scaled error.
  double residual;
  int iterations;
  bool converged;
  bool settled;  ///< It stopped short because it could get no nearer.
};

/// Receives the joint values that a search brings near its goal.
class Candidates {
 public:
  /// Returns true to end the search.
  virtual bool offer(const double* q, int iterations) noexcept = 0;

 protected:
  ~Candidates() = default;
};

struct SearchPlan {
  Bearing bearing;  ///< Of the goal.
  const JointBounds* bounds;
  int budget;  ///< Iterations, summed over all lanes.
  /// If set, gets the joint values that came nearest.
  double* nearest = nullptr;
};

struct ArmKernels {
  /// Joint values are rows of `q`, and poses are those of pose_rows().
  Status (*fk)(const ArmGeometry& arm, const double* q, double* pose) noexcept;
  void (*fk_batch)(const ArmGeometry& arm, const double* q, double* poses, Outcome* outcomes,
                   std::size_t rows) noexcept;
  /// Writes six numbers for each joint, or returns false if `q` is unusable.
  bool (*jacobian)(const ArmGeometry& arm, const double* q, double* columns) noexcept;

  /// Damped Newton steps from `start`. `q` gets the best point met.
  DescentEnd (*descend)(const ArmGeometry& arm, const Goal& goal, const DescentPlan& plan,
                        const double* start, double* q) noexcept;
  /// Descends from the arm's seeds in single precision, one to a lane. Returns the iterations that
  /// a lane has run.
  int (*search)(const ArmGeometry& arm, const Goal& goal, const SearchPlan& plan,
                Candidates& candidates) noexcept;
  /// The same from the given rows of joint values, and no others.
  int (*search_from)(const ArmGeometry& arm, const Goal& goal, const double* starts,
                     std::size_t rows, Candidates& candidates) noexcept;

  /// Writes the goal's scaled Jacobian at `q`, six numbers for each joint.
  void (*task_jacobian)(const ArmGeometry& arm, const Goal& goal, const double* q,
                        double* columns) noexcept;

  template <Isa>
  static const ArmKernels& table();
};

}  // namespace strutwork
