#include "io/robot/urdf_outline.hpp"

#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <strutwork/mechanism/tree.hpp>

#include "io/text.hpp"

namespace strutwork {
namespace {

using tinyxml2::XMLElement;

constexpr std::size_t max_xml_attributes = 200;

constexpr std::array<std::string_view, 10> kept_elements{"inertial", "origin",  "mass", "inertia",
                                                         "parent",   "child",   "axis", "limit",
                                                         "mimic",    "dynamics"};

std::string attribute_of(const XMLElement* element, const char* name) {
  const char* value = element ? element->Attribute(name) : nullptr;
  return value ? value : "";
}

/// urdfdom takes numbers only with single spaces between them and none around them.
std::string with_plain_spaces(std::string value) {
  std::ranges::replace_if(
      value, [](char c) { return c == '\t' || c == '\n'; }, ' ');
  return std::string(trimmed(value));
}

class UrdfScan {
 public:
  explicit UrdfScan(const std::string& source) : source_(source) {}

  UrdfOutline run(std::string_view text) {
    const XMLElement& robot = parse(text);
    printer_.OpenElement("robot");
    printer_.PushAttribute("name", robot.Attribute("name") ? robot.Attribute("name") : "");
    for (auto* part = robot.FirstChildElement(); part; part = part->NextSiblingElement()) {
      refuse_macro(*part);
      const std::string_view kind = part->Name();
      if (kind != "link" && kind != "joint") continue;
      copy(*part, 2);
      (kind == "link" ? links_ : joints_).push_back(part);
      if (std::ssize(links_) > max_links) {
        fail(*part, fmt::format("a URDF can have at most {} links", max_links));
      }
    }
    printer_.CloseElement();
    if (links_.empty()) fail(robot, "the robot has no links");
    connect();
    return {ordered_parts(robot), printer_.CStr()};
  }

 private:
  struct Node {
    const XMLElement* link;
    const XMLElement* joint;
    std::vector<std::string> children;
  };

  [[noreturn]] void fail(const XMLElement& element, const std::string& message) const {
    throw error_at(source_, element.GetLineNum(), message);
  }

  /// The parser's time grows as the square of an element's attributes.
  void refuse_crowded_tags(std::string_view text) const {
    std::size_t count = 0;
    char quote = 0, previous = 0;
    for (const char c : text) {
      const bool opens = quote == 0 && previous == '=' && (c == '"' || c == '\'');
      if (quote == 0 && c == '<') count = 0;
      quote = opens ? c : c == quote ? '\0' : quote;
      if (c > ' ') previous = c;
      if (opens && ++count > max_xml_attributes) {
        throw error_at(source_, 0, fmt::format("a tag has over {} attributes", max_xml_attributes));
      }
    }
  }

  const XMLElement& parse(std::string_view text) {
    refuse_crowded_tags(text);
    // Exporters put comments before the declaration, which the parser would refuse.
    std::string xml(text);
    if (const std::size_t start = xml.find("<?xml "); start != std::string::npos) {
      if (const std::size_t end = xml.find("?>", start); end != std::string::npos) {
        std::replace_if(
            &xml[start], &xml[end + 2], [](char c) { return c != '\n'; }, ' ');
      }
    }
    const tinyxml2::XMLError error = document_.Parse(xml.data(), xml.size());
    if (error != tinyxml2::XML_SUCCESS) {
      throw error_at(source_, document_.ErrorLineNum(), xml_fault(error));
    }
    const XMLElement* robot = document_.FirstChildElement("robot");
    if (!robot) throw error_at(source_, 0, "this is not a URDF: it has no <robot> element");
    return *robot;
  }

  static const char* xml_fault(tinyxml2::XMLError error) {
    switch (error) {
      case tinyxml2::XML_ERROR_EMPTY_DOCUMENT:
        return "the file is empty";
      case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED:
        return "the XML is nested too deeply";
      case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT:
        return "this XML element is not closed by a matching tag";
      case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
        return "an XML attribute is repeated, or is not of the form name=\"value\"";
      default:
        return "the XML is malformed here, or is cut short";
    }
  }

  [[noreturn]] void fail_as_xacro(const XMLElement& element) const {
    fail(element,
         fmt::format("this is a xacro file; expand it first with: xacro {} > expanded.urdf",
                     source_));
  }

  void refuse_macro(const XMLElement& element) const {
    if (std::string_view(element.Name()).starts_with("xacro:")) fail_as_xacro(element);
  }

  void copy(const XMLElement& element, int depth) {
    printer_.OpenElement(element.Name(), true);
    for (auto* entry = element.FirstAttribute(); entry; entry = entry->Next()) {
      const std::string value = entry->Value();
      if (value.find("${") != value.npos || value.find("$(") != value.npos) fail_as_xacro(element);
      const std::string_view name = entry->Name();
      const bool is_name = name == "name" || name == "link" || name == "joint";
      // urdfdom would log a bad number as a printf format.
      if (!is_name && value.find('%') != value.npos) {
        fail(element, fmt::format("{} cannot hold a % sign: {}", name, in_quotes(value)));
      }
      printer_.PushAttribute(entry->Name(), (is_name ? value : with_plain_spaces(value)).c_str());
    }
    // Required by the format, but kinematics can do without them, and 0 stands for no limit.
    for (const char* name : {"effort", "velocity"}) {
      if (element.Name() == std::string_view("limit") && !element.Attribute(name)) {
        printer_.PushAttribute(name, "0");
      }
    }
    for (auto* child = element.FirstChildElement(); child; child = child->NextSiblingElement()) {
      refuse_macro(*child);
      const bool says_nothing = !child->FirstAttribute() && !child->FirstChildElement();
      if (depth > 0 && !says_nothing && std::ranges::count(kept_elements, child->Name()) > 0) {
        copy(*child, depth - 1);
      }
    }
    printer_.CloseElement(true);
  }

  Node& end_of(const XMLElement& joint, const char* end) {
    const std::string link = attribute_of(joint.FirstChildElement(end), "link");
    const auto found = nodes_.find(link);
    if (found != nodes_.end()) return found->second;
    const std::string name = in_quotes(attribute_of(&joint, "name"));
    fail(joint, link.empty() ? fmt::format("joint {} has no {} link", name, end)
                             : fmt::format("joint {} has the {} link {}, which is not defined",
                                           name, end, in_quotes(link)));
  }

  void connect() {
    for (const XMLElement* link : links_) {
      const std::string name = attribute_of(link, "name");
      if (name.empty()) fail(*link, "a link has no name");
      if (!nodes_.emplace(name, Node{link}).second)
        fail(*link, "two links are called " + in_quotes(name));
    }
    std::set<std::string> names;
    for (const XMLElement* joint : joints_) {
      const std::string name = attribute_of(joint, "name");
      if (name.empty()) fail(*joint, "a joint has no name");
      if (!names.insert(name).second) fail(*joint, "two joints are called " + in_quotes(name));
      Node& parent = end_of(*joint, "parent");
      Node& child = end_of(*joint, "child");
      parent.children.push_back(attribute_of(child.link, "name"));
      if (child.joint) {
        fail(*joint, fmt::format("link {} is the child of two joints; a URDF cannot close a loop",
                                 in_quotes(parent.children.back())));
      }
      child.joint = joint;
    }
  }

  std::vector<UrdfOutline::Part> ordered_parts(const XMLElement& robot) const {
    std::vector<std::pair<std::string, int>> waiting;
    for (const auto& [name, node] : nodes_) {
      if (!node.joint) waiting.emplace_back(name, -1);
      if (waiting.size() > 1) {
        fail(*node.link, fmt::format("no joints connect the links {} and {}",
                                     in_quotes(waiting[0].first), in_quotes(name)));
      }
    }
    std::vector<UrdfOutline::Part> parts;
    while (!waiting.empty()) {
      const auto [name, parent] = waiting.back();
      waiting.pop_back();
      const Node& node = nodes_.at(name);
      for (std::size_t i = node.children.size(); i-- > 0;) {
        waiting.emplace_back(node.children[i], static_cast<int>(parts.size()));
      }
      parts.push_back({name, attribute_of(node.joint, "name"), parent, node.link->GetLineNum(),
                       node.joint ? node.joint->GetLineNum() : 0});
    }
    if (parts.size() < nodes_.size())
      fail(robot, "some joints form a loop, which a URDF cannot hold");
    return parts;
  }

  const std::string& source_;
  tinyxml2::XMLDocument document_;
  tinyxml2::XMLPrinter printer_;
  std::vector<const XMLElement*> links_, joints_;
  std::map<std::string, Node> nodes_;
};

}  // namespace

UrdfOutline outline_urdf(std::string_view text, const std::string& source) {
  return UrdfScan(source).run(text);
}

}  // namespace strutwork
