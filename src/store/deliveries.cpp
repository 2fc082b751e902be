#include "store/deliveries.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"

namespace sheaf {

DeliveryLog::Receipt DeliveryLog::receipt(const std::string& key) {
  const auto rows =
      database_.run("SELECT version, target FROM deliveries WHERE datasource_id = $1 AND destination = $2", {id_, key});
  return rows.empty() ? Receipt() : Receipt{rows.front().integer(0), rows.front().text(1)};
}

void DeliveryLog::save_receipt(const std::string& key, const Receipt& receipt) {
  database_.run(
      "INSERT INTO deliveries VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (datasource_id, destination) DO UPDATE SET version = $3, target = $4",
      {id_, key, receipt.version, receipt.target});
}

void DeliveryLog::keep_only(const std::vector<std::string>& keys) {
  for (const SqlRow& row : database_.run("SELECT destination FROM deliveries WHERE datasource_id = $1", {id_})) {
    if (std::ranges::contains(keys, row.text(0))) continue;
    database_.run("DELETE FROM deliveries WHERE datasource_id = $1 AND destination = $2", {id_, row.text(0)});
  }
}

Claim DeliveryLog::claim(const Target& target) {
  const std::vector<SqlRow> rows = database_.run(
      "SELECT marks, from_backup FROM delivery_marks WHERE datasource_id = $1 AND target = $2", {id_, target.place});
  Claim claim{.is_unsure = !rows.empty()};
  for (const SqlRow& row : rows) {
    for (const Json& mark : Json::parse(row.text(0))) claim.marks.push_back(mark);
    claim.is_unsure &= row.integer(1) != 0;
  }
  return claim;
}

void DeliveryLog::save_marks(const Target& target, const std::string& connection_id, const std::vector<Json>& marks) {
  database_.run(
      "INSERT INTO delivery_marks VALUES ($1, $2, $3, $4, 0) "
      "ON CONFLICT (datasource_id, target, connection_id) DO UPDATE SET marks = $4, from_backup = 0",
      {id_, target.place, connection_id, json_line(marks)});
}

std::int64_t DeliveryLog::version_in_runs(const std::string& connection_name, const Target& target) {
  for (const SqlRow& row :
       database_.run("SELECT deliveries FROM runs WHERE datasource_id = $1 ORDER BY number DESC", {id_})) {
    for (const Delivery& delivery : Json::parse(row.text(0)).get<std::vector<Delivery>>()) {
      if (delivery.connection != connection_name || delivery.target != target.name) continue;
      if (is_success(delivery.status)) return delivery.version;
    }
  }
  return 0;
}

void DeliveryLog::record(const Run& run) {
  database_.run("UPDATE runs SET deliveries = $2 WHERE id = $1", {run.id, json_line(run.deliveries)});
}

std::vector<std::string> readers_of_file(Catalog& catalog, std::string_view name, const std::string& tag) {
  std::vector<std::string> ids;
  for (const SqlRow& row : catalog.database().run(
           "SELECT datasource_id, path FROM used_files WHERE tag = $1 AND until_run IS NULL", {tag})) {
    if (fold_case(file_name(row.text(1))) == fold_case(name)) ids.push_back(row.text(0));
  }
  return ids;
}

}  // namespace sheaf
