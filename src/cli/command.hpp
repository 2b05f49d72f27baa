// What a command of the program is. Only main.cpp sees the argument parser.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace strutwork::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_not_all_ok = 1;
inline constexpr int exit_unusable = 2;

/// One thing on a command line.
struct Option {
  /// "--name" or "-n,--name"; or with no dash, such as "ROBOT", a positional argument.
  std::string names;
  /// Keeps its value if the option is not given. A bool is a flag; a vector may be repeated.
  std::variant<bool*, int*, std::uint64_t*, double*, std::string*, std::optional<int>*,
               std::optional<double>*, std::vector<std::string>*>
      value;
  std::string help;
  std::vector<std::string> choices;  ///< The values allowed, if they are few.
  bool required = false;
};

using Options = std::vector<Option>;

class Command {
 public:
  virtual ~Command() = default;
  /// Adds options that point at this object's members.
  virtual void declare(Options& options) = 0;
  /// Returns the exit status. Throws Error for unusable input.
  virtual int run() = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::function<std::unique_ptr<Command>()> make;
};

std::vector<CommandEntry>& commands();

/// A constant of this type in a command's file adds the command to the program.
template <class Type>
struct Registered {
  Registered(const char* name, const char* summary) {
    commands().push_back({name, summary, [] { return std::make_unique<Type>(); }});
  }
};

}  // namespace strutwork::cli
