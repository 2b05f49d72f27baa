#include <fmt/core.h>

#include <strutwork/io/files.hpp>
#include <strutwork/io/robot_file.hpp>

#include "cli/command.hpp"

namespace strutwork::cli {
namespace {

/// Each example's name, and the comment that is its first line.
std::string example_list() {
  std::string list;
  for (const std::string& name : example_names()) {
    const std::string_view text = example_text(name);
    const std::string_view line = text.substr(0, text.find('\n'));
    list += fmt::format("{:<16} {}\n", name, line.starts_with("# ") ? line.substr(2) : "");
  }
  return list;
}

class ExampleCommand : public Command {
 public:
  void declare(Options& options) override {
    options.push_back({"NAME", &name_, "The example to print; without it, all are listed"});
    options.push_back({"-o,--output", &output_, "The file to write; by default, standard output"});
  }

  int run() override {
    write_file(output_, name_.empty() ? example_list() : std::string(example_text(name_)));
    return exit_ok;
  }

 private:
  std::string name_, output_;
};

const Registered<ExampleCommand> example_command("example", "List or print the example robots");

}  // namespace
}  // namespace strutwork::cli
