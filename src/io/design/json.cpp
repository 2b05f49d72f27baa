#include "io/json.hpp"

#include "io/design/terms.hpp"

namespace strutwork {
namespace {

/// Legs count from 1, as their columns do.
Json obstacle_json(const Obstacle& obstacle) {
  Json json{{"limit", to_string(obstacle.limit)}};
  if (obstacle.leg >= 0) json["leg"] = obstacle.leg + 1;
  if (obstacle.other_leg >= 0) json["other_leg"] = obstacle.other_leg + 1;
  return json;
}

Json travel_json(const TravelTable& table, const TableLayout& layout) {
  Json json;
  for (const int axis : layout.freedoms) {
    const auto one_way = [&](const Travel& travel) {
      Json way{{"distance", travel.distance / layout.units.scale(axis_dimension(axis))},
               {"status", to_string(travel.status)}};
      way.update(obstacle_json(travel.obstacle));
      return way;
    };
    json[axis_name(axis)] = {{"negative", one_way(table[axis].negative)},
                             {"positive", one_way(table[axis].positive)}};
  }
  return json;
}

Json volume_json(const Volume& volume, const Units& units) {
  const double scale = volume_scale(volume, units);
  return {{"value", volume.value / scale},
          {"error", volume.error / scale},
          {"dimensions", volume.dimensions}};
}

Json orientations_json(const PoseBox& box, const TableLayout& layout) {
  const Columns columns = coordinate_columns(layout, box.euler);
  const double scale = layout.units.scale(Dimension::angle);
  Json json;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int k = layout.freedoms[i];
    if (k >= 3) json[columns[i].name] = {box.lower[k] / scale, box.upper[k] / scale};
  }
  return json;
}

Json axes_json(const Vector6& values, const TableLayout& layout, const Units& units) {
  Json json;
  for (const int k : layout.freedoms)
    json[axis_name(k)] = values[k] / units.scale(axis_dimension(k));
  return json;
}

void add_precision(Json& json, const Precision& precision, const TableLayout& layout) {
  if (precision.stiffness && precision.stiffness_matrix) {
    json["stiffness"] = axes_json(*precision.stiffness, layout, Units());
    for (const int k : layout.freedoms) {
      json["stiffness_matrix"][axis_name(k)] =
          axes_json(precision.stiffness_matrix->col(k), layout, Units());
    }
  }
  if (precision.resolution) {
    json["resolution"] = axes_json(*precision.resolution, layout, layout.units);
  }
  if (precision.noise) json["noise"] = axes_json(*precision.noise, layout, layout.units);
}

Json fit_json(const BoxFit& fit, const TableLayout& layout) {
  Json json{{"fits", fit.fits}, {"proved", fit.proved}};
  if (fit.fits) return json;
  json["pose"] = pose_json(fit.pose, layout);
  json.update(obstacle_json(fit.obstacle));
  return json;
}

Json drive_json(const DriveSizing& needs, const Units& units) {
  const auto peak = [](const Peak& worst, double scale = 1) {
    return Json{{"value", worst.value / scale}, {"t", worst.time}};
  };
  Json margins = Json::array();
  for (const Margin& margin : needs.margins()) {
    const double scale = units.scale(limit_dimension(needs.drive, margin.limit));
    margins.push_back({{"limit", to_string(margin.limit)},
                       {"bound", margin.bound / scale},
                       {"worst", peak(margin.worst, scale)},
                       {"margin", margin.margin / scale},
                       {"exceeded", margin.is_passed()}});
  }
  const double scale = units.scale(joint_dimension(needs.drive));
  return {{"name", needs.drive.name},
          {"rotary", needs.drive.rotary},
          {"stroke", needs.stroke() / scale},
          {"lowest", peak(needs.lowest, scale)},
          {"highest", peak(needs.highest, scale)},
          {"peak_speed", peak(needs.speed, scale)},
          {"peak_acceleration", peak(needs.acceleration, scale)},
          {"peak_force", peak(needs.peak_force())},
          {"least_force", peak(needs.least_force)},
          {"most_force", peak(needs.most_force)},
          {"rms_force", needs.rms_force},
          {"peak_power", peak(needs.power)},
          {"margins", margins}};
}

}  // namespace

std::string to_json(const WorkspaceSummary& summary, const TableLayout& layout) {
  Json json{{"units", units_json(layout.units)},
            {"start", pose_json(summary.start, layout)},
            {"travel", travel_json(summary.travel, layout)},
            {"volume", volume_json(summary.volume, layout.units)}};
  if (summary.volume_over_orientations) {
    json["volume_over_orientations"] = volume_json(*summary.volume_over_orientations, layout.units);
    json["orientations"] = orientations_json(summary.orientations, layout);
  }
  const WorstPose& worst = summary.worst;
  json["conditioning"] = {{"at_start", summary.conditioning},
                          {"worst", worst.conditioning},
                          {"worst_pose", pose_json(worst.pose, layout)}};
  json["singularity"] = {{"reachable", worst.singular}, {"proved", worst.proved}};
  if (worst.singular) json["singularity"]["pose"] = pose_json(worst.pose, layout);
  add_precision(json, summary.precision, layout);
  if (summary.required) json["required"] = fit_json(*summary.required, layout);
  return json_text(json);
}

std::string to_json(const ArmWorkspace& summary, const TableLayout& layout) {
  const double length = layout.units.scale(Dimension::length);
  const auto extreme = [&](const ArmExtreme& best, double scale) {
    const std::span<const double> q(best.q.data(), best.q.size());
    return Json{{"value", best.value / scale},
                {"q", values_json(q, layout.columns(Quantity::q), layout.units)}};
  };
  Json json{
      {"units", units_json(layout.units)},
      {"reach", extreme(summary.reach, length)},
      {"radial_reach", extreme(summary.radial_reach, length)},
      {"volume", volume_json(summary.volume, layout.units)},
      {"manipulability",
       {{"mean", summary.mean_manipulability}, {"best", extreme(summary.best_manipulability, 1)}}}};
  for (int k = 0; k < 3; ++k) {
    json["extent"][axis_name(k)] = {summary.lower[k] / length, summary.upper[k] / length};
  }
  return json_text(json);
}

std::string to_json(const Sizing& sizing, const TableLayout& layout) {
  Json json{{"units", units_json(layout.units)},
            {"ok", sizing.ok()},
            {"samples", sizing.samples},
            {"unsolved", sizing.unsolved}};
  if (sizing.unsolved > 0) {
    json["first_unsolved"] = {{"status", to_string(sizing.first_failure)},
                              {"t", sizing.failure_time}};
  }
  for (const DriveSizing& needs : sizing.drives) {
    json["actuators"].push_back(drive_json(needs, layout.units));
  }
  return json_text(json);
}

}  // namespace strutwork
