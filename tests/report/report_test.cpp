#include <gmock/gmock.h>

#include <strutwork/core/error.hpp>
#include <strutwork/report/report.hpp>

#include "report/thinning.hpp"

namespace strutwork {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const ReportOptions no_workspace{.workspace = false};

TEST(Report, ShowsRowsInMemory) {
  const RobotFile file = load_example("tran-vu");
  TableRows rows{.t = {0, 1, 2}};
  for (const double length : {1.5, 0.1, 1.5123}) rows.q.insert(rows.q.end(), 6, length);
  const Report page = make_report(file, rows, no_workspace);
  EXPECT_THAT(page.html, HasSubstr("[1500.0,100.0,1512.3]"));
  EXPECT_THAT(page.failures, HasSubstr("1 of 3 rows is not ok"));

  const Pose home = std::get<Platform>(file.robot).spec().home.value_or(Pose());
  EXPECT_EQ(make_report(file, TableRows{.poses = {home}}, no_workspace).failures, "");
}

TEST(Report, RefusesRowsWhoseSizesDisagree) {
  const RobotFile file = load_example("tran-vu");
  const std::vector<double> six(6, 1.5), seven(7, 1.5);
  EXPECT_THROW(make_report(file, TableRows()), Error);
  EXPECT_THROW(make_report(file, TableRows{.q = seven}), Error);
  EXPECT_THROW(make_report(file, TableRows{.t = {0, 1}, .q = six}), Error);
  EXPECT_THROW(make_report(file, TableRows{.q = six, .tau = seven}), Error);
}

TEST(Report, EmbedsAsOneAttribute) {
  const std::string frame = Report{R"(<p id="a">&lt;</p>)"}.embedded();
  EXPECT_THAT(frame, testing::EndsWith(R"(srcdoc="<p id=&quot;a&quot;>&amp;lt;</p>"></iframe>)"));
  EXPECT_THAT(frame, HasSubstr(R"(sandbox="allow-scripts")"));
}

TEST(Thinning, KeepsTheExtremesBetweenFramesInOrder) {
  const std::vector<double> values{0, 1, 7, not_a_number, -3, 2, -4, 1, 6, 3, 5};
  report::Log log;
  log.outcomes.resize(values.size());
  const report::Thinning thinning(log, {}, 2);
  EXPECT_THAT(thinning.values(values), ElementsAre(0, 7, -3, -4, 1, 6, 5));
}

}  // namespace
}  // namespace strutwork
