// A network file is a signature, a format version, the file's length, the kind of network, its
// spec, and a checksum of all that.
#include <fmt/core.h>

#include <fstream>
#include <strutwork/io/network_file.hpp>

#include "io/network/binary.hpp"
#include "io/network/checksum.hpp"
#include "io/text.hpp"

namespace strutwork {

template <class Archive>
void fields(Archive& archive, Pose& pose) {
  archive(pose.position, pose.orientation.coeffs());
}

template <class Archive>
void fields(Archive& archive, PoseBox& box) {
  std::string order = box.euler.name();
  archive(box.lower, box.upper, order[0], order[1], order[2]);
  archive.require(order.find_first_not_of("XYZ") == std::string::npos);
  box.euler = EulerOrder(order);
}

template <class Archive>
void fields(Archive& archive, CurvePoint& point) {
  archive(point.step, point.error);
}

template <class Archive>
void fields(Archive& archive, TrainingRecord& record) {
  archive(record.seed, record.samples, record.box, record.curve);
}

template <class Archive>
void fields(Archive& archive, RbfSpec& spec) {
  archive(spec.fingerprint, spec.record, spec.origin, spec.pivot, spec.input_offset, spec.input_map,
          spec.centres, spec.weights, spec.linear, spec.bias);
}

template <class Archive>
void fields(Archive& archive, Layer& layer) {
  archive(layer.inputs, layer.outputs, layer.weights, layer.bias);
}

template <class Archive>
void fields(Archive& archive, MlpSpec& spec) {
  auto& [x, y, z] = spec.task.position;
  archive(spec.fingerprint, spec.record, x, y, z, spec.task.aim, spec.encoding, spec.activation,
          spec.layers);
}

namespace {

constexpr std::string_view network_signature = "\x89strutnet\r\n";
constexpr std::uint32_t network_format = 1;
constexpr std::size_t max_network_bytes = 64 << 20;
/// The signature, version, length, kind and checksum.
constexpr std::size_t network_frame_bytes = network_signature.size() + 4 + 8 + 1 + 8;

/// The kind and the spec, from a file that is whole.
std::string_view network_contents(std::string_view bytes) {
  if (bytes.empty()) throw Error("the network file is empty");
  if (!network_signature.starts_with(bytes.substr(0, network_signature.size()))) {
    throw Error("it is not a network file; `strutwork train` makes one");
  }
  if (bytes.size() < network_frame_bytes) throw Error("the network file is cut short");
  std::uint32_t format = 0;
  std::uint64_t length = 0, sum = 0;
  BinaryArchive<true> head(bytes.substr(network_signature.size()));
  head(format, length);
  if (format > network_format) {
    throw Error(
        fmt::format("the network file has format {}, and this version of strutwork reads "
                    "format {}; upgrade, or train the network again",
                    format, network_format));
  }
  if (bytes.size() < length && length <= max_network_bytes) {
    throw Error(fmt::format("the network file is cut short: it has {} of its {} bytes",
                            bytes.size(), length));
  }
  const std::size_t end = bytes.size() - sizeof sum;
  BinaryArchive<true>(bytes.substr(end))(sum);
  if (bytes.size() != length || sum != checksum(bytes.substr(0, end))) {
    throw Error("the network file is damaged: its checksum does not match");
  }
  return head.bytes().substr(0, head.bytes().size() - sizeof sum);
}

template <class Bound, class Model, class Spec>
Network read_network(BinaryArchive<true>& archive, const Robot& robot, const char* kind) {
  const Model* model = std::get_if<Model>(&robot);
  if (!model) throw Error(fmt::format("the network was trained for another robot, {}", kind));
  Spec spec;
  archive(spec);
  archive.require(archive.bytes().empty());
  return Bound(*model, std::move(spec));
}

std::string errors_line(std::string_view label, const Errors& errors, double scale) {
  return fmt::format("{:<24}{:>11.3g}{:>11.3g}{:>17.3g}{:>11.3g}\n", label, errors.mean * scale,
                     errors.median * scale, errors.p99 * scale, errors.worst * scale);
}

}  // namespace

std::string to_bytes(const Network& network) {
  BinaryArchive<false> contents;
  auto kind = static_cast<std::uint8_t>(network.index());
  std::visit(
      [&](const auto& bound) {
        auto spec = bound.spec();
        contents(kind, spec);
      },
      network);
  std::uint32_t format = network_format;
  std::uint64_t length = network_frame_bytes - sizeof kind + contents.bytes().size();
  BinaryArchive<false> head{std::string(network_signature)};
  head(format, length);
  BinaryArchive<false> file(head.bytes() + contents.bytes());
  std::uint64_t sum = checksum(file.bytes());
  file(sum);
  return file.bytes();
}

Network parse_network(std::string_view bytes, const Robot& robot) {
  BinaryArchive<true> archive(network_contents(bytes));
  std::uint8_t kind = 0;
  archive(kind);
  archive.require(kind < std::variant_size_v<Network>);
  return kind == 0 ? read_network<RbfNetwork, Platform, RbfSpec>(archive, robot, "a platform")
                   : read_network<MlpNetwork, Arm, MlpSpec>(archive, robot, "an arm");
}

Network load_network(const std::filesystem::path& path, const Robot& robot) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes, block(1 << 16, '\0');
  while (file && bytes.size() <= max_network_bytes) {
    bytes.append(block, 0, file.read(block.data(), std::ssize(block)).gcount());
  }
  try {
    if (file) throw Error("it is over the 64 MiB limit of a network file");
    if (!file.eof()) throw Error(std::string("cannot read it: ") + std::strerror(errno));
    return parse_network(bytes, robot);
  } catch (const Error& error) {
    throw error_at(path.string(), 0, error.what());
  }
}

std::string to_text(const Evaluation& evaluation) {
  const double millimetres = 1e3,
               degrees = 1 / Units{.angle = AngleUnit::deg}.scale(Dimension::angle);
  std::string text = fmt::format("{:<24}{:>11}{:>11}{:>17}{:>11}\n",
                                 fmt::format("{} unseen samples", evaluation.samples), "mean",
                                 "median", "99th percentile", "worst") +
                     errors_line("raw position, mm", evaluation.raw_position, millimetres) +
                     errors_line("raw angle, deg", evaluation.raw_angle, degrees);
  if (evaluation.solved > 0) {
    text += errors_line("refined position, mm", evaluation.refined_position, millimetres) +
            errors_line("refined angle, deg", evaluation.refined_angle, degrees) +
            errors_line("iterations", evaluation.iterations, 1);
  }
  return text + fmt::format("Refinement from the network alone solved {} of {}.\n",
                            evaluation.solved, evaluation.samples);
}

}  // namespace strutwork
