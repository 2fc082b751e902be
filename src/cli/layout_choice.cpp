#include "cli/layout_choice.h"

#include <fmt/format.h>

#include "table/proposal/layout_samples.h"

namespace sheaf::cli {

Flag layout_flag() { return {"layout", "N", "Take the settings of the Nth layout that `sheaf layout` proposes."}; }

Json with_chosen_layout(const Invocation& call, Json given,
                        const std::function<std::vector<ProposedLayout>()>& propose) {
  const std::optional<std::int64_t> number = call.integer("layout", 1);
  if (!number) return given;
  call.console().progress("looking for layouts");
  const std::vector<ProposedLayout> layouts = propose();
  const ProposedLayout& chosen = numbered_layout(layouts, *number);
  if (!call.json()) call.console().note(printable(fmt::format("Layout {}: {}", *number, chosen.words)));
  given.update(chosen.settings);
  return given;
}

}  // namespace sheaf::cli
