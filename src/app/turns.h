// The server's memory is shared out among its users here. Work that would take much of it waits for a turn.
#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "app/context.h"
#include "writers/output_format.h"

namespace sheaf {

struct TurnPool;

// A share of a pool, held until it is destroyed. A user gets another share only if it leaves no less free than they
// held before, so no user can keep the others waiting. Each function waits for its share, or until `stop`.
class Turn {
 public:
  // For SQL that a user wrote.
  static Turn for_query(const Context& context, const std::stop_token& stop);
  // For Sheaf's own SQL: sorting, filtering, profiles and differences.
  static Turn for_view(const Context& context, const std::stop_token& stop);
  // For reading the table names out of SQL. It has a pool of its own, since a save must not wait for slow queries.
  static Turn for_parsing(const Context& context);
  // For write_table(), which holds its rows in memory for as long as a slow client takes to read them.
  static Turn for_download(const Context& context, std::size_t columns, OutputFormat format,
                           const std::stop_token& stop);

  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  Turn(TurnPool& pool, const Context& context, std::int64_t share, const std::stop_token& stop);

  TurnPool& pool_;
  std::string user_;
  std::int64_t share_;
};

}  // namespace sheaf
