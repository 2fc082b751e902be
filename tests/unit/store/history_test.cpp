#include "store/history.h"

#include <gmock/gmock.h>

#include "base/scratch_folder.h"
#include "store/home.h"

namespace sheaf {
namespace {

class HistoryTest : public testing::Test {
 protected:
  HistoryTest() { home.catalog().save_datasource(stock); }

  void record(RunStatus status, const char* action = "refresh") {
    History history(home.catalog(), stock);
    sheaf::Run run = history.start_run(action, "test", "", 0);
    run.status = status;
    history.finish_run(run);
  }

  ScratchFolder folder;
  Home home{folder.path()};
  Datasource stock{.name = "stock", .settings = {{"upload", true}}};
};

TEST_F(HistoryTest, OnlyAFinishedRefreshTakesThePlaceOfAFailure) {
  const auto last = [&] { return standings(home.catalog(), {stock})[stock.id].last_refresh.value().status; };
  record(RunStatus::failed);
  record(RunStatus::cancelled);
  record(RunStatus::succeeded, "rollback");
  record(RunStatus::running);
  EXPECT_EQ(last(), RunStatus::failed);
  record(RunStatus::unchanged);
  EXPECT_EQ(last(), RunStatus::unchanged);
}

TEST_F(HistoryTest, TrimmingSparesTheRunsOfKeptVersions) {
  Transaction transaction = home.catalog().begin();
  History history(home.catalog(), stock);
  for (int run = 1; run <= kKeptRuns + 5; ++run) record(RunStatus::succeeded);
  for (int number = 1; number <= 3; ++number) history.add_version({.number = number, .run = number});
  history.trim(2);
  EXPECT_EQ(history.versions().size(), 2);
  const std::vector<sheaf::Run> runs = history.runs(1000);
  EXPECT_EQ(runs.size(), kKeptRuns + 2);
  EXPECT_EQ(runs.back().number, 2);
}

}  // namespace
}  // namespace sheaf
