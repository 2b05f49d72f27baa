#include "io/design/terms.hpp"

namespace strutwork {
namespace {

std::string labelled(std::string_view label, const std::string& text) {
  return fmt::format("{:<20} {}\n", label, text);
}

std::string leg_text(int leg, const TableLayout& layout) {
  const std::string& name = layout.joints[leg].name;
  return name.empty() ? fmt::format("leg {}", leg + 1) : fmt::format("leg {} ({})", leg + 1, name);
}

std::string travel_table(const WorkspaceSummary& summary, const TableLayout& layout) {
  constexpr std::string_view form = "{:<5} {:>14}  {:<28} {:>14}  {}\n";
  std::string text = fmt::format(form, "axis", "negative", "stopped by", "positive", "stopped by");
  for (const int axis : layout.freedoms) {
    const auto cells = travel_cells(summary.travel[axis], axis, layout);
    text += fmt::format(form, cells[0], cells[1], cells[2], cells[3], cells[4]);
  }
  return text;
}

std::string orientations_text(const PoseBox& box, const TableLayout& layout) {
  const Columns columns = coordinate_columns(layout, box.euler);
  const double scale = layout.units.scale(Dimension::angle);
  std::string text;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int k = layout.freedoms[i];
    if (k < 3) continue;
    text += fmt::format("{}{}={:.4g}:{:.4g}", text.empty() ? "" : ", ", columns[i].name,
                        box.lower[k] / scale, box.upper[k] / scale);
  }
  return text;
}

std::string singularity_text(const WorstPose& worst, const TableLayout& layout) {
  if (worst.singular) return "REACHABLE, at " + pose_text(worst.pose, layout);
  return worst.proved ? "none within the limits (proved)"
                      : "none found (sampled, not proved; --effort tries harder)";
}

std::string fit_text(const BoxFit& fit, const TableLayout& layout) {
  if (fit.fits) return fit.proved ? "fits (proved)" : "fits (sampled, not proved)";
  return fmt::format("DOES NOT FIT: {} {} {}", obstacle_text(fit.obstacle, layout),
                     fit.proved ? "rules out" : "blocks every way tried to",
                     pose_text(fit.pose, layout));
}

std::string precision_table(const Precision& precision, const TableLayout& layout) {
  if (!precision.stiffness && !precision.resolution && !precision.noise) {
    return "Give every leg a stiffness, resolution or noise to see the platform's.\n";
  }
  constexpr std::string_view form = "{:<5} {:>20} {:>18} {:>18}\n";
  std::string text = fmt::format(form, "axis", "stiffness", "resolution", "noise (1σ)");
  for (const int axis : layout.freedoms) {
    const auto length = [&](const std::optional<Vector6>& values) {
      return values ? quantity_text((*values)[axis], axis_dimension(axis), layout.units) : "-";
    };
    const std::string stiffness =
        precision.stiffness
            ? fmt::format("{:.4g} {}", (*precision.stiffness)[axis], axis < 3 ? "N/m" : "N·m/rad")
            : "-";
    text += fmt::format(form, axis_name(axis), stiffness, length(precision.resolution),
                        length(precision.noise));
  }
  return text;
}

std::string joints_text(const JointVector& q, const TableLayout& layout) {
  const Columns columns = layout.columns(Quantity::q);
  std::string text;
  for (int i = 0; i < q.size(); ++i) {
    text +=
        fmt::format("{}{}={:.4g}", i > 0 ? ", " : "", columns[i].name,
                    (std::abs(q[i]) < 1e-6 ? 0 : q[i]) / layout.units.scale(columns[i].dimension));
  }
  return text;
}

}  // namespace

std::vector<std::string> travel_cells(const AxisTravel& both, int axis, const TableLayout& layout) {
  const auto distance = [&](const Travel& travel, double sign) {
    if (travel.distance == infinity) return std::string("unlimited");
    return quantity_text(sign * travel.distance, axis_dimension(axis), layout.units);
  };
  const auto cause = [&](const Travel& travel) {
    return travel.status == Status::ok ? obstacle_text(travel.obstacle, layout)
                                       : "at least; the search gave up";
  };
  return {axis_name(axis), distance(both.negative, -1), cause(both.negative),
          distance(both.positive, 1), cause(both.positive)};
}

std::string volume_text(const Volume& volume, const Units& units, const std::string& condition) {
  if (volume.value == infinity) return "unbounded; give the legs a range";
  const double scale = volume_scale(volume, units);
  return fmt::format("{:.4g} ± {:.2g} {}{} {}", volume.value / scale, volume.error / scale,
                     units.name(Dimension::length), volume.dimensions == 2 ? "²" : "³", condition);
}

std::string obstacle_text(const Obstacle& obstacle, const TableLayout& layout) {
  if (!obstacle) return "nothing";
  if (obstacle.limit == Limit::singularity) return "a singularity";
  if (obstacle.leg < 0) return "the platform's freedoms";
  const std::string leg = leg_text(obstacle.leg, layout);
  if (obstacle.other_leg >= 0) return leg + " meeting " + leg_text(obstacle.other_leg, layout);
  return fmt::format("{} at its {}", leg, spaced(to_string(obstacle.limit)));
}

std::string to_text(const WorkspaceSummary& summary, const TableLayout& layout) {
  std::string text = fmt::format("Travel from {}\n{}\n", pose_text(summary.start, layout),
                                 travel_table(summary, layout));
  text += labelled(summary.volume.dimensions == 2 ? "area" : "volume",
                   volume_text(summary.volume, layout.units, "at this orientation"));
  if (summary.volume_over_orientations && summary.volume.value < infinity) {
    text +=
        labelled("", volume_text(*summary.volume_over_orientations, layout.units,
                                 "with all of " + orientations_text(summary.orientations, layout)));
  }
  text += labelled("conditioning",
                   fmt::format("{:.3g} here (1 is best, 0 is singular)", summary.conditioning));
  if (!summary.worst.singular) {
    text += labelled("worst found", fmt::format("{:.3g} at {}", summary.worst.conditioning,
                                                pose_text(summary.worst.pose, layout)));
  }
  text += labelled("singularity", singularity_text(summary.worst, layout));
  if (summary.required) text += labelled("required box", fit_text(*summary.required, layout));
  return text + '\n' + precision_table(summary.precision, layout);
}

std::string to_text(const ArmWorkspace& summary, const TableLayout& layout) {
  const auto length = [&](double value) {
    return quantity_text(value, Dimension::length, layout.units);
  };
  const auto reach = [&](const ArmExtreme& extreme, std::string_view from) {
    return fmt::format("{} from the base's {}, at {}", length(extreme.value), from,
                       joints_text(extreme.q, layout));
  };
  std::string text = labelled("reach", reach(summary.reach, "origin")) +
                     labelled("", reach(summary.radial_reach, "z axis"));
  for (int axis = 0; axis < 3; ++axis) {
    text += labelled(axis_name(axis),
                     length(summary.lower[axis]) + " to " + length(summary.upper[axis]));
  }
  text += labelled(summary.volume.dimensions == 2 ? "area" : "volume",
                   volume_text(summary.volume, layout.units, "at any orientation"));
  return text + labelled("manipulability",
                         fmt::format("{:.3g} on average; {:.3g} at best, at {}",
                                     summary.mean_manipulability, summary.best_manipulability.value,
                                     joints_text(summary.best_manipulability.q, layout)));
}

}  // namespace strutwork
