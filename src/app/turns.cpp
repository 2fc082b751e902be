#include "app/turns.h"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/error.h"
#include "table/table_file.h"

namespace sheaf {

struct TurnPool {
  struct Use {
    std::int64_t held = 0;
    int waiting = 0;
  };

  std::int64_t free = 0;
  std::map<std::string, Use> by_user;
  std::mutex mutex;
  std::condition_variable_any freed;
};

Turn Turn::for_query(const Context& context, const std::stop_token& stop) {
  static TurnPool processes{.free = 4};
  return {processes, context, 1, stop};
}

Turn Turn::for_view(const Context& context, const std::stop_token& stop) {
  static TurnPool processes{.free = 3};
  return {processes, context, 1, stop};
}

Turn Turn::for_parsing(const Context& context) {
  static TurnPool processes{.free = 4};
  return {processes, context, 1, {}};
}

Turn Turn::for_download(const Context& context, std::size_t columns, OutputFormat format, const std::stop_token& stop) {
  constexpr std::int64_t kAllBytes = 256 << 20;
  constexpr std::int64_t kBufferBytes = 16 << 20;
  static TurnPool bytes{.free = kAllBytes};
  // A Parquet file is copied as it is. The other formats hold the row group that they are in, and the one before.
  const std::int64_t rows = format == OutputFormat::parquet ? 0 : 2 * row_group_bytes(columns);
  return {bytes, context, std::min(kBufferBytes + rows, kAllBytes / 2), stop};
}

Turn::Turn(TurnPool& pool, const Context& context, std::int64_t share, const std::stop_token& stop)
    : pool_(pool), user_(context.user().id), share_(share) {
  // Each waiting request keeps one of the server's connections.
  constexpr int kMostWaiting = 64;
  std::unique_lock lock(pool_.mutex);
  TurnPool::Use& use = pool_.by_user[user_];
  if (use.waiting == kMostWaiting) {
    fail_later("too_many_waiting", fmt::format("{} of your requests are waiting for their turn.", kMostWaiting),
               "Send fewer at once.");
  }
  ++use.waiting;
  const bool fits = pool_.freed.wait(lock, stop, [&] { return use.held + share_ <= pool_.free; });
  --use.waiting;
  if (!fits) fail_cancelled();
  use.held += share_;
  pool_.free -= share_;
}

Turn::~Turn() {
  const std::scoped_lock lock(pool_.mutex);
  pool_.by_user[user_].held -= share_;
  pool_.free += share_;
  pool_.freed.notify_all();
}

}  // namespace sheaf
