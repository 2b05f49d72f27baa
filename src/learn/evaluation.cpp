#include "learn/evaluation.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "learn/samples.hpp"

namespace strutwork {
namespace {

void add_error(Errors& errors, double value) {
  errors.values.push_back(std::isnan(value) ? infinity : value);
}

void work_out_statistics(Errors& errors) {
  std::vector<double>& values = errors.values;
  if (values.empty()) return;
  std::sort(values.begin(), values.end());
  errors.mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  errors.median = values[values.size() / 2];
  errors.p99 = values[values.size() * 99 / 100];
  errors.worst = values.back();
}

}  // namespace

Evaluation evaluate_pairs(const Pairs& pairs, int joints, const Execution& execution,
                          const std::function<Verdict(std::size_t row)>& judge) {
  require_pairs(pairs, joints);
  std::vector<Verdict> verdicts(pairs.poses.size());
  for_each_chunk(verdicts.size(), default_chunk / 8, execution,
                 [&](std::size_t first, std::size_t count) {
                   for (std::size_t row = first; row < first + count; ++row) {
                     verdicts[row] = judge(row);
                   }
                 });
  Evaluation all{verdicts.size()};
  for (const Verdict& verdict : verdicts) {
    add_error(all.raw_position, verdict.raw.position);
    add_error(all.raw_angle, verdict.raw.angle);
    if (!verdict.outcome.solved()) continue;
    ++all.solved;
    add_error(all.refined_position, verdict.refined.position);
    add_error(all.refined_angle, verdict.refined.angle);
    add_error(all.iterations, verdict.outcome.iterations);
  }
  for (Errors* errors : {&all.raw_position, &all.raw_angle, &all.refined_position,
                         &all.refined_angle, &all.iterations}) {
    work_out_statistics(*errors);
  }
  return all;
}

}  // namespace strutwork
