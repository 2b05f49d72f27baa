#include "scoreboard.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <strutwork/core/batch.hpp>

namespace strutwork::bench {
namespace {

struct BestRun : benchmark::BenchmarkReporter {
  double best = std::numeric_limits<double>::infinity();

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) best = std::min(best, run.GetAdjustedRealTime());
    }
  }
};

std::string duration_text(double ns) {
  if (ns < 999.5) return fmt::format("{:.3g} ns", ns);
  if (ns < 999.5e3) return fmt::format("{:.3g} µs", ns / 1e3);
  if (ns < 999.5e6) return fmt::format("{:.3g} ms", ns / 1e6);
  return fmt::format("{:.3g} s", ns / 1e9);
}

}  // namespace

double nanoseconds(std::size_t items, const std::function<void()>& work) {
  benchmark::ClearRegisteredBenchmarks();
  const auto repeat = [&](benchmark::State& state) {
    while (state.KeepRunning()) work();
  };
  benchmark::RegisterBenchmark("work", repeat)->UseRealTime()->MinTime(0.02)->Repetitions(9);
  BestRun reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  return reporter.best / static_cast<double>(items);
}

void print_heading(const std::string& title) {
  fmt::print("\n### {} ({})\n\n", title, instruction_set());
  fmt::print("| work | strutwork | peer | its time | ratio | target | accuracy and failures |\n");
  fmt::print("| --- | --- | --- | --- | --- | --- | --- |\n");
}

void print(const Score& score) {
  const double ratio = score.theirs / score.ours;
  const std::string comparison =
      score.peer.empty()
          ? " | | "
          : fmt::format("{} | {} | {:.1f}×", score.peer, duration_text(score.theirs), ratio);
  const std::string verdict =
      score.target > 0
          ? fmt::format("{:.4g}×, {}", score.target, ratio >= score.target ? "met" : "MISSED")
          : "";
  fmt::print("| {} | {} | {} | {} | {} |\n", score.work, duration_text(score.ours), comparison,
             verdict, score.checks);
  std::fflush(stdout);
}

}  // namespace strutwork::bench

int main(int argc, char** argv) {
  try {
    strutwork::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
