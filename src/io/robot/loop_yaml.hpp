#pragma once

#include <filesystem>
#include <strutwork/io/robot_file.hpp>

namespace strutwork {

/// The links of a URDF file.
Tree load_tree(const std::filesystem::path& urdf);

/// Closes a URDF's tree as the YAML `text` from `source` says. The task frame is options.tip; by
/// default the only moving leaf that closes no loop, if there is just one. Throws Error.
Mechanism close_loops(const Tree& tree, std::string_view text, const std::filesystem::path& source,
                      const LoadOptions& options);

}  // namespace strutwork
