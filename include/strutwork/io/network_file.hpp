#pragma once

#include <strutwork/io/robot_file.hpp>
#include <strutwork/learn/mlp.hpp>
#include <strutwork/learn/rbf.hpp>

namespace strutwork {

using Network = std::variant<RbfNetwork, MlpNetwork>;

/// The contents of a network file. Write them with write_file() or an OutputFile.
std::string to_bytes(const Network& network);

/// Throws Error, with the cause, for bytes that are cut short, damaged, of a newer format, or made
/// for another robot.
Network parse_network(std::string_view bytes, const Robot& robot);
/// The same from a file, which the message names.
Network load_network(const std::filesystem::path& path, const Robot& robot);

/// A table for people to read, in millimetres and degrees.
std::string to_text(const Evaluation& evaluation);

}  // namespace strutwork
