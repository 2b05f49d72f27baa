// How a network was trained, and how far off it is.
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "report/content.hpp"

namespace strutwork::report {
namespace {

/// Where a network puts a row's platform or tool: in one pass, and once refined.
struct Answers {
  Pose raw, refined;
};

Answers answers(const RbfNetwork& network, const Joints& q, const Pose& /*pose*/) {
  return {network.propose(q), network.fk(q).pose};
}

Answers answers(const MlpNetwork& network, const Joints& /*q*/, const Pose& pose) {
  const IkOptions options{network.spec().task};
  const IkResult raw = network.raw_ik(pose, options), refined = network.ik(pose, options);
  return {raw.solved() ? network.arm().fk(raw.q).pose : raw.nearest_pose,
          refined.solved() ? network.arm().fk(refined.q).pose : Pose::invalid()};
}

/// A logarithmic axis has no place for 0.
double positive(double error) { return error > 0 ? error : not_a_number; }

Chart training_chart(const TrainingRecord& record, const Units& units) {
  Chart chart{{"Training curve", std::string(units.name(Dimension::length))}, "step"};
  Series& errors = chart.series.emplace_back(Series{"mean raw position error"});
  // A file may hold any number of points, in any order.
  for (std::size_t i = 0; i < record.curve.size(); i += 1 + record.curve.size() / 2000) {
    if (!(record.curve[i].step > (chart.x.empty() ? -1 : chart.x.back()))) continue;
    chart.x.push_back(record.curve[i].step);
    errors.values.push_back(positive(record.curve[i].error / units.scale(Dimension::length)));
  }
  return chart;
}

Chart spread_chart(const Evaluation& evaluation, const Units& units) {
  Chart chart{{"Position error on unseen samples", std::string(units.name(Dimension::length))},
              "percentile"};
  chart.noise = 1e-20;
  for (int percent = 1; percent <= 100; ++percent) chart.x.push_back(percent);
  const auto add = [&](const char* name, const std::vector<double>& sorted) {
    if (sorted.empty()) return;
    Series& series = chart.series.emplace_back(Series{name});
    for (std::size_t percent = 1; percent <= 100; ++percent) {
      const double error = sorted[(sorted.size() - 1) * percent / 100];
      series.values.push_back(positive(error / units.scale(Dimension::length)));
    }
  };
  add("raw", evaluation.raw_position.values);
  add("refined", evaluation.refined_position.values);
  return chart;
}

Table errors_table(const Evaluation& evaluation, const Units& units) {
  Table table{"Errors on unseen samples", "", {"", "mean", "median", "99th percentile", "worst"}};
  const auto add = [&](const char* name, const Errors& errors, Dimension dimension) {
    if (errors.values.empty()) return;
    Table::Row& row = table.rows.emplace_back(Table::Row{{name}});
    for (const double value : {errors.mean, errors.median, errors.p99, errors.worst}) {
      row.cells.push_back(
          fmt::format("{:.3g} {}", value / units.scale(dimension), units.name(dimension)));
    }
  };
  add("raw position", evaluation.raw_position, Dimension::length);
  add("raw angle", evaluation.raw_angle, Dimension::angle);
  add("refined position", evaluation.refined_position, Dimension::length);
  add("refined angle", evaluation.refined_angle, Dimension::angle);
  add("iterations", evaluation.iterations, Dimension::none);
  return table;
}

}  // namespace

std::vector<Plot> network_plots(const Network& network, const Log& log,
                                const Execution& execution) {
  const Units& units = log.layout.units;
  std::vector<double> raw(log.count, not_a_number), refined(raw);
  for_each_row(log.count, execution, [&](std::size_t row) {
    if (!log.outcomes[row].solved()) return;
    const Pose& exact = log.poses[row];
    const Answers found = std::visit(
        [&](const auto& model) { return answers(model, log.row(log.q, row), exact); }, network);
    raw[row] = (found.raw.position - exact.position).norm() / units.scale(Dimension::length);
    refined[row] =
        (found.refined.position - exact.position).norm() / units.scale(Dimension::length);
  });
  const std::string unit(units.name(Dimension::length));
  return {{"Network's position error, raw", unit, {{"raw", raw}}},
          {"Network's position error, refined", unit, {{"refined", refined}}, "", 1e-20}};
}

Section network_section(const Network& network, const Units& units, const Execution& execution) {
  return section_or_excuse("Network", [&](Section& section) {
    const auto describe = [&](const auto& model) {
      const TrainingRecord& record = model.spec().record;
      const Evaluation evaluation = evaluate(model, 5000, execution);
      section.caption = fmt::format(
          "Trained on {} samples. Refinement from the network alone solved {} of {} others.",
          record.samples, evaluation.solved, evaluation.samples);
      section.charts = {training_chart(record, units), spread_chart(evaluation, units)};
      section.tables = {errors_table(evaluation, units)};
    };
    std::visit(describe, network);
    std::erase_if(section.charts, is_blank);
  });
}

}  // namespace strutwork::report
