// Writes the page's data, as page/data.ts declares it, into the bundled page.
#include <fmt/core.h>

#include "io/json.hpp"
#include "report/thinning.hpp"

namespace strutwork::report {

// The page before and after its data; see cmake/BundlePage.cmake.
extern const char* const page_start;
extern const char* const page_end;

namespace {

/// To a multiple of the power of ten at or below `step`, which keeps its text short.
double rounded(double value, double step) {
  const double per_unit = std::pow(10.0, -std::floor(std::log10(step)));
  const double whole = std::round(value * per_unit);
  if (!(std::abs(whole) < 1e15)) return value;
  return (per_unit >= 1 ? whole / per_unit : whole * std::round(1 / per_unit)) + 0.0;
}

/// A user's name, short enough that no page can outgrow its limit by it.
std::string clipped(const std::string& name) {
  constexpr std::size_t longest = 200;
  return name.size() > longest ? name.substr(0, longest) + "…" : name;
}

/// Writes lengths in units of the robot's size.
struct SceneWriter {
  const Scene& scene;

  void append(Json& list, const Vector3& point) const {
    for (const double x : point) list.push_back(rounded(x / scene.size, 1e-4));
  }

  Json poses(std::span<const Pose> poses) const {
    Json list = Json::array();
    for (const Pose& given : poses) {
      const bool drawable = given.position.norm() < 1e4 * scene.size;
      const Pose pose = drawable ? given : Pose::invalid();
      append(list, pose.position);
      for (const double x : pose.orientation.coeffs()) list.push_back(rounded(x, 1e-4));
    }
    return list;
  }

  Json anchors(std::span<const Anchor> anchors) const {
    Json list = Json::array();
    for (const Anchor& anchor : anchors) {
      Json& written = list.emplace_back();
      written["body"] = anchor.body;
      append(written["at"], anchor.at);
    }
    return list;
  }

  Json axes(const Axes& axes) const {
    return {{"name", clipped(axes.name)}, {"body", axes.body}, {"pose", poses({&axes.pose, 1})}};
  }

  Json whole(const Units& units) const {
    constexpr std::array shapes{"tube", "ball", "slab"};
    constexpr std::array finishes{"base", "moving", "drive", "steel", "joint"};
    Json json{{"up", {scene.up.x(), scene.up.y(), scene.up.z()}},
              {"flat", scene.flat},
              {"scale", scene.size / units.scale(Dimension::length)},
              {"unit", units.name(Dimension::length)},
              {"rest", poses(scene.rest)},
              {"baseAxes", axes({"base"})},
              {"labels", Json::array()},
              {"linkAxes", Json::array()}};
    if (scene.task) json["taskAxes"] = axes(*scene.task);
    for (const Axes& link : scene.links) json["linkAxes"].push_back(axes(link));
    for (const auto& label : scene.labels) json["labels"].push_back(anchors(label));
    for (const Part& part : scene.parts) {
      json["parts"].push_back({{"shape", shapes[static_cast<int>(part.shape)]},
                               {"finish", finishes[static_cast<int>(part.finish)]},
                               {"anchors", anchors(part.anchors)},
                               {"radius", rounded(part.radius / scene.size, 1e-5)},
                               {"length", rounded(part.length / scene.size, 1e-5)},
                               {"joint", part.joint}});
    }
    return json;
  }
};

Json outline_json(const std::vector<Segment>& outline, int axis, double scale, double step) {
  Json list = Json::array();
  for (const Segment& segment : outline) {
    for (const Vector3& end : segment) {
      for (int k = 0; k < 3; ++k) {
        if (k != axis) list.push_back(rounded(end[k] / scale, step));
      }
    }
  }
  return list;
}

/// Cuts across one axis, at about nine levels. A flat region has the one level that it lies in.
Json slices_json(const Boundary& region, const Eigen::AlignedBox3d& bounds, int axis,
                 double scale) {
  constexpr std::array<std::array<const char*, 3>, 3> names{
      {{"x", "y", "z"}, {"y", "x", "z"}, {"z", "x", "y"}}};
  const double precision = bounds.sizes().maxCoeff() / scale / 1000;
  Json levels = Json::array();
  const auto add = [&](double level, const std::vector<Segment>& outline) {
    levels.push_back(
        {{"value", level}, {"outline", outline_json(outline, axis, scale, precision)}});
  };
  if (region.triangles.empty()) {
    std::vector<Segment> outline;
    for (const auto& [from, to] : region.edges) {
      outline.push_back({region.vertices[from], region.vertices[to]});
    }
    add(rounded(bounds.center()[axis] / scale, precision), outline);
  } else {
    const double step = bounds.sizes()[axis] / scale / 9;
    for (int k = -4; k <= 4; ++k) {
      const double level = rounded(bounds.center()[axis] / scale + k * step, step / 3);
      add(level, region.slice(axis, level * scale));
    }
  }
  return {{"axes", names[axis]}, {"levels", levels}};
}

Json region_json(const Section& section, const Scene& scene, const Units& units) {
  const Boundary& region = section.region;
  Eigen::AlignedBox3d bounds;
  for (const Vector3& vertex : region.vertices) bounds.extend(vertex);
  const double step = bounds.sizes().maxCoeff() / scene.size / 2000;
  std::vector<double> vertices;
  for (const Vector3& vertex : region.vertices) {
    for (const double x : Vector3(vertex + section.region_origin)) {
      vertices.push_back(rounded(x / scene.size, step));
    }
  }
  Json json{{"vertices", vertices}, {"triangles", region.triangles}, {"edges", region.edges}};
  int thinnest = 0;
  bounds.sizes().minCoeff(&thinnest);
  for (const int axis : {2, 1, 0}) {
    if (region.triangles.empty() && axis != thinnest) continue;
    json["slices"].push_back(slices_json(region, bounds, axis, units.scale(Dimension::length)));
  }
  return json;
}

/// `thinning` is null for a plot that is shown whole.
Json plot_json(const Plot& plot, const Thinning* thinning) {
  Json json{{"title", plot.title},
            {"unit", plot.unit},
            {"limit", plot.limit},
            {"counts", plot.noise >= 1}};
  for (const Series& series : plot.series) {
    std::vector<double> values = thinning ? thinning->values(series.values) : series.values;
    const Range span = extent(values);
    // Small changes in a large value are kept, and so are small values beside a wild one.
    for (double& value : values) {
      const double step = std::min(span.upper - span.lower, 10 * std::abs(value)) / 1e5;
      value = rounded(value, std::max(step, plot.noise));
    }
    json["series"].push_back({{"name", clipped(series.name)},
                              {"joint", series.joint},
                              {"values", values},
                              {"lower", series.limits.lower},
                              {"upper", series.limits.upper}});
  }
  return json;
}

Json section_json(const Section& section) {
  Json json{{"title", section.title},
            {"caption", section.caption},
            {"showsWorkspace", !section.region.vertices.empty()},
            {"charts", Json::array()},
            {"tables", Json::array()}};
  for (const Chart& chart : section.charts) {
    Json& written = json["charts"].emplace_back(plot_json(chart, nullptr));
    written["label"] = chart.label;
    written["x"] = chart.x;
  }
  for (const Table& table : section.tables) {
    Json rows = Json::array();
    for (Table::Row row : table.rows) {
      std::ranges::transform(row.cells, row.cells.begin(), clipped);
      rows.push_back({{"cells", row.cells}, {"failed", row.failed}});
    }
    json["tables"].push_back({{"title", table.title},
                              {"caption", table.caption},
                              {"columns", table.columns},
                              {"rows", rows}});
  }
  return json;
}

Json timeline_json(const Content& content, const Log& log, const Thinning& thinning) {
  std::vector<double> x = thinning.values(content.abscissa.values);
  const double step = (x.back() - x.front()) / 1e8;
  for (double& value : x) value = rounded(value, std::max(step, 1e-12));
  Json json{{"label", content.abscissa.label},
            {"timed", content.abscissa.timed},
            {"continuous", log.motion},
            {"ratesGiven", log.rates_given},
            {"x", x},
            {"status", thinning.statuses(log.outcomes)},
            {"plots", Json::array()}};
  for (int index = 0; index <= static_cast<int>(Status::bad_input); ++index) {
    const auto status = static_cast<Status>(index);
    json["statuses"].push_back(
        {{"name", to_string(status)},
         {"count", std::ranges::count(log.outcomes, status, &Outcome::status)}});
  }
  for (const auto& [row, point] : thinning.frames()) {
    json["frames"].push_back(
        {{"point", point},
         {"caption", caption_of(log, row)},
         {"set", log.sets.empty() ? 0 : set_of(log, row).first + 1},
         {"bodies", SceneWriter{content.scene}.poses(content.scene.bodies(row))}});
  }
  for (const Plot& plot : content.plots) json["plots"].push_back(plot_json(plot, &thinning));
  return json;
}

/// With no `<` in it, no text can end the element that holds the data.
std::string page_with(const Json& data) {
  std::string html = page_start;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      html += "\\u003c";
    } else {
      html += c;
    }
  }
  return html + page_end;
}

}  // namespace

std::string page_html(const Content& content, const Log& log) {
  constexpr std::size_t size_limit = 2'950'000, most_whole = 6000;
  const std::size_t most_thinned = log.sets.empty() ? 1500 : 100;
  Json data{{"title", clipped(content.title)},
            {"facts", content.facts},
            {"scene", SceneWriter{content.scene}.whole(log.layout.units)},
            {"sections", Json::array()}};
  for (const Section& section : content.sections) {
    data["sections"].push_back(section_json(section));
    if (section.region.vertices.empty()) continue;
    data["workspace"] = region_json(section, content.scene, log.layout.units);
  }
  for (std::size_t even = log.count <= most_whole ? log.count : most_thinned;;) {
    const Thinning thinning(log, content.plots, even);
    data["timeline"] = timeline_json(content, log, thinning);
    data["notes"] = log.notes;
    if (thinning.frames().size() < log.count) {
      data["notes"].push_back(fmt::format(
          "The cursor stops at {} of {} rows. Between them the plots keep the highs and lows.",
          thinning.frames().size(), log.count));
    }
    std::string html = page_with(data);
    if (html.size() <= size_limit) return html;
    if (even == 1) throw Error("the robot is too large for a page of 3 MB");
    even = std::min(most_thinned, even * 2 / 3);
  }
}

}  // namespace strutwork::report
