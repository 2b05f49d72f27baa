// Any bytes are refused with an Error, or give a network that answers without a false `ok`.
#include <cstdint>
#include <cstdlib>
#include <strutwork/core/error.hpp>
#include <strutwork/io/network_file.hpp>

#include "../../src/io/network/checksum.hpp"

namespace strutwork {
namespace {

/// `file` with the patch's bytes laid over it, from the place that its first two name, and with a
/// checksum to match. Without that, no input would get past the checksum.
std::string patched(std::string file, std::string_view patch) {
  const std::size_t end = file.size() - sizeof(std::uint64_t);
  const std::size_t at = (std::uint8_t(patch[0]) * 256 + std::uint8_t(patch[1])) % end;
  patch.copy(&file[at], end - at, 2);
  const std::uint64_t sum = checksum(std::string_view(file).substr(0, end));
  return file.replace(end, sizeof sum, reinterpret_cast<const char*>(&sum), sizeof sum);
}

bool is_honest(const RbfNetwork& network) {
  const Pose home = network.start();
  const PoseResult result = network.fk(network.platform().ik(home).q);
  return !result.ok() || difference(result.pose, home).norm() < 1e-6;
}

bool is_honest(const MlpNetwork& network) {
  const Pose target = network.arm().fk(Eigen::Vector3d(0.1, 0.2, 0.3)).pose;
  const IkResult result = network.ik(target);
  return !result.ok() || difference(network.arm().fk(result.q).pose, target).norm() < 1e-8;
}

void try_network(std::string_view bytes, const Robot& robot) {
  try {
    const auto honest = [](const auto& network) { return is_honest(network); };
    if (!std::visit(honest, parse_network(bytes, robot))) std::abort();
  } catch (const Error&) {
    return;
  }
}

}  // namespace
}  // namespace strutwork

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace strutwork;
  static const Robot delta = load_example("delta").robot, arm = load_example("three-link").robot;
  static const std::string rbf = to_bytes(train_rbf(std::get<Platform>(delta), {{}, 8}).network);
  static const std::string mlp =
      to_bytes(train_mlp(std::get<Arm>(arm), {{}, MlpPreset::article, {}, 1}).network);
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try_network(bytes, delta);
  if (size < 2) return 0;
  try_network(patched(rbf, bytes), delta);
  try_network(patched(mlp, bytes), arm);
  return 0;
}
