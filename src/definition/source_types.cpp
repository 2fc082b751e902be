#include "definition/source_types.h"

#include <algorithm>

#include "local_sources/flow_source.h"
#include "local_sources/upload_source.h"

namespace sheaf {

const std::vector<const SourceType*>& source_types() {
  static const std::vector<const SourceType*> all = [] {
    std::vector<const SourceType*> types = {&upload_source_type(), &flow_source_type()};
    for (const ConnectionType& connection : connection_types()) {
      for (const SourceType* type : connection.sources()) {
        if (!std::ranges::contains(types, type)) types.push_back(type);
      }
    }
    return types;
  }();
  return all;
}

const SourceType& source_type_of(const Datasource& datasource) {
  for (const SourceType* type : source_types()) {
    if (datasource.settings.value(type->key(), Json(false)) != false) return *type;
  }
  throw std::logic_error("a datasource was saved without a source");
}

OpenSource::OpenSource(const LocalAccess& local, const ReadSettings& reading, const Options& options) : local_(local) {
  const Datasource& datasource = local.datasource;
  if (!datasource.connection_id.empty()) {
    connection_.emplace(local.home, local.home.catalog().connection_by_id(datasource.connection_id),
                        options.person_waiting);
  }
  source_ = source_type_of(datasource)
                .open({datasource.settings, reading, connection_ ? &connection_->access() : nullptr, local_,
                       local.home.clock(), options.now, datasource.last_refresh, options.scratch_folder, options.stop,
                       options.is_preview});
}

}  // namespace sheaf
