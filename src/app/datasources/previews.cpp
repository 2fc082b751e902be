#include "app/datasources/previews.h"

#include "app/audit.h"
#include "app/datasources/authors.h"
#include "app/datasources/datasources.h"
#include "app/datasources/saving_rights.h"
#include "app/permissions.h"

namespace sheaf {
namespace {

// The datasource as it would be, for a user who may see what it reads.
class TriedDatasource {
 public:
  TriedDatasource(const Context& context, const Trial& trial)
      : declared_(declare(context, trial)),
        rights_(author_rights(context.home(), declared_.datasource)),
        local_{context.home(), declared_.datasource, rights_, trial.draft ? &*trial.draft : nullptr} {}

  const LocalAccess& local() const { return local_; }

 private:
  static Declaration declare(const Context& context, const Trial& trial) {
    std::optional<Datasource> existing;
    if (trial.is_edit) {
      existing = permitted_datasource(context, trial.name, Capability::edit);
      require_capability(context, Capability::view, existing->name);
      require_source_cells(context, *existing);
      audit_read(context, existing->name, "source cells");
    } else {
      require_free_name(context, trial.name);
    }
    const Json bound = bound_settings(context, trial.name, trial.settings, existing);
    Declaration declared = permitted_declaration(context, trial.name, bound, existing, true);
    // What it shows goes to this user, so it reads with their rights, and starts from no earlier version.
    declared.datasource.author_id = context.user().id;
    declared.datasource.version = 0;
    return declared;
  }

  Declaration declared_;
  InputRights rights_;
  LocalAccess local_;
};

}  // namespace

Preview preview_datasource(const Context& context, const Trial& trial, const Effort& effort) {
  return preview(TriedDatasource(context, trial).local(), effort);
}

std::vector<ProposedLayout> propose_datasource_layouts(const Context& context, const Trial& trial,
                                                       const Effort& effort) {
  return propose_source_layouts(TriedDatasource(context, trial).local(), effort);
}

SheetPreview preview_datasource_sheet(const Context& context, const Trial& trial, const Place& place,
                                      const Effort& effort) {
  return preview_sheet(TriedDatasource(context, trial).local(), place, effort);
}

}  // namespace sheaf
