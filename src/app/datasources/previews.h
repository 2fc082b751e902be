// Trying settings before they are saved. Each takes the rights that saving them would.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/context.h"
#include "refresh/layout_preview.h"
#include "refresh/preview.h"

namespace sheaf {

struct Trial {
  std::string name;
  Json settings;         // All of them.
  bool is_edit = false;  // They are for the datasource that has this name, and not for a new one.
  std::optional<UploadDraft> draft;
};

Preview preview_datasource(const Context& context, const Trial& trial, const Effort& effort);
std::vector<ProposedLayout> propose_datasource_layouts(const Context& context, const Trial& trial,
                                                       const Effort& effort);
SheetPreview preview_datasource_sheet(const Context& context, const Trial& trial, const Place& place,
                                      const Effort& effort);

}  // namespace sheaf
