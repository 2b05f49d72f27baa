#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <strutwork/core/error.hpp>
#include <strutwork/io/files.hpp>

#include "cli/command.hpp"

namespace strutwork::cli {

std::vector<CommandEntry>& commands() {
  static std::vector<CommandEntry> entries;
  return entries;
}

namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto add = [&]<class T>(T* value) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(option.names, *value, option.help);
    } else {
      return app.add_option(option.names, *value, option.help)->allow_extra_args(false);
    }
  };
  CLI::Option* added = std::visit(add, option.value)->required(option.required);
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

extern "C" void end_on_signal(int number) {
  remove_drafts();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    if (std::signal(number, end_on_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // The write fails instead, with a message.
}

std::string command_names() {
  std::string names;
  for (const CommandEntry& entry : commands()) names += (names.empty() ? "" : ", ") + entry.name;
  return names;
}

int run_program(int argc, char** argv) {
  CLI::App app("Kinematics and dynamics of parallel robots and arms", "strutwork");
  app.set_version_flag("--version", "strutwork " STRUTWORK_VERSION);
  app.require_subcommand(1);
  app.footer("Exit status: 0 all rows ok; 1 some were not; 2 unusable input or arguments.");
  std::ranges::sort(commands(), {}, &CommandEntry::name);

  std::unique_ptr<Command> chosen;
  for (const CommandEntry& entry : commands()) {
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
    if (argc < 2 || entry.name != argv[1]) continue;
    chosen = entry.make();
    Options options;
    chosen->declare(options);
    for (const Option& option : options) add_option(*subcommand, option);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (chosen) throw Error(error.what() + ("; see strutwork " + std::string(argv[1])) + " --help");
  }
  if (!chosen) throw Error("start with a command: " + command_names() + "; see strutwork --help");
  return chosen->run();
}

}  // namespace
}  // namespace strutwork::cli

int main(int argc, char** argv) {
  try {
    strutwork::cli::handle_signals();
    const int status = strutwork::cli::run_program(argc, argv);
    if (std::fflush(stdout) != 0) throw strutwork::Error("cannot write to standard output");
    return status;
  } catch (const std::bad_alloc&) {
    std::fputs("strutwork: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "strutwork: %s\n", error.what());
  }
  return strutwork::cli::exit_unusable;
}
