#include "app/datasources/authors.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "definition/declaration.h"
#include "definition/flow.h"
#include "store/schedules.h"

namespace sheaf {
namespace {

constexpr const char* kAuthorRemedy = "Give those rights back, or have someone who has them take the datasource over.";

// What a user lacks for one kind of work, worded to follow their name.
using Lack = std::optional<std::string> (*)(const Context&, const Datasource&);

std::optional<std::string> lack_for_refresh(const Context& user, const Datasource& datasource) {
  if (!user.has(Capability::run, folder_of(datasource.name))) return "may not run it";
  if (user.user().administrator || Abilities(user).can_refresh(datasource)) return std::nullopt;
  return "lacks CONNECT for one of its connections";
}

std::optional<std::string> lack_for_flow(const Context& user, const Datasource& flow) {
  for (const FlowInput& input : flow.definition.inputs) {
    if (user.user().administrator || can_see(user, user.catalog().datasource_by_id(input.id))) continue;
    // The flow's viewers read this, and may not learn where the input is.
    return input.name.contains('/') ? "may not view one of its inputs"
                                    : "may not view its input " + in_quotes(input.name);
  }
  return lack_for_refresh(user, flow);
}

std::optional<std::string> lack_for_contract(const Context& user, const Datasource& datasource) {
  const std::set<std::string> ids = datasource.definition.input_ids();
  const auto is_viewable = [&](const Datasource& input) { return can_see(user, input); };
  if (std::ranges::all_of(user.catalog().datasources_by_id({ids.begin(), ids.end()}), is_viewable)) return std::nullopt;
  return "may not view a datasource that it reads";
}

// A sentence that says what the author lacks, if anything.
std::optional<std::string> author_lack(Home& home, const Datasource& datasource, Lack lack) {
  const std::optional<Context> author = find_author(home, datasource);
  if (!author) return "its author has been removed or disabled.";
  return lack(*author, datasource).transform([&](const std::string& what) {
    return fmt::format("its author, {}, {}.", in_quotes(author->actor()), what);
  });
}

std::optional<Finding> flow_problem(Home& home, const Datasource& datasource) {
  const auto lack = datasource.definition.has_sql() ? author_lack(home, datasource, lack_for_flow) : std::nullopt;
  if (!lack) return std::nullopt;
  return make_error("flow_switched_off",
                    fmt::format("the flow {} is switched off: {}", in_quotes(datasource.name), *lack), kAuthorRemedy);
}

bool changes_setting(const Datasource& before, const Datasource& after, const std::string& name) {
  return before.settings.value(name, Json()) != after.settings.value(name, Json());
}

// The items of a list setting that are new or changed.
std::vector<Json> added_items(const std::vector<Json>& before, const std::vector<Json>& after) {
  std::set<std::string> had;
  for (const Json& item : before) had.insert(json_line(item));
  std::vector<Json> added;
  for (const Json& item : after) {
    if (!had.contains(json_line(item))) added.push_back(item);
  }
  return added;
}

bool adds_rule_with_input(const Datasource& before, const Datasource& after) {
  return !Definition{.contract = added_items(before.definition.contract, after.definition.contract)}
              .input_ids()
              .empty();
}

// Whether its runs would read from or deliver to another place.
bool changes_places(const Datasource& before, const Datasource& after) {
  const auto moves = [&](const Setting& setting) {
    return (setting.source || setting.name == "variables") && changes_setting(before, after, std::string(setting.name));
  };
  return before.connection_id != after.connection_id || std::ranges::any_of(datasource_settings(), moves) ||
         !added_items(before.definition.destinations, after.definition.destinations).empty();
}

void require_rights_of_author(const Context& context, const Datasource& datasource) {
  // RUN is enough to own a schedule, but SQL and contracts are an editor's.
  if (datasource.definition.has_sql() || !datasource.definition.input_ids().empty())
    require_capability(context, Capability::edit, datasource.name);
  auto lack = datasource.definition.has_sql() ? lack_for_flow(context, datasource) : std::nullopt;
  if (!lack && !datasource.definition.schedule.empty()) lack = lack_for_refresh(context, datasource);
  if (!lack) lack = lack_for_contract(context, datasource);
  if (!lack) return;
  fail("forbidden",
       fmt::format("{} would then act with the rights of {}, who {}.", in_quotes(datasource.name), context.actor(),
                   *lack),
       "Ask for that right, or have someone who has it make the change.");
}

[[noreturn]] void fail_take_over_needed(const Datasource& datasource, const char* why) {
  throw Error(Failure::refused,
              make_error("take_over_needed", fmt::format("{} {}.", in_quotes(datasource.name), why),
                         "Take it over, so that it acts with your rights, or ask its author to make the change.")
                  .with_fix("Take it over", {{"take_over", true}}, FixScope::request));
}

}  // namespace

InputRights author_rights(Home& home, const Datasource& datasource) {
  InputRights rights{.switched_off = flow_problem(home, datasource)};
  const std::set<std::string> ids = datasource.definition.input_ids();
  if (ids.empty()) return rights;
  const std::optional<Context> author = find_author(home, datasource);
  if (!author) {
    rights.refusal = author_gone(datasource);
    return rights;
  }
  rights.refusal = make_error(
      "forbidden", fmt::format("it acts with the rights of {}, who may no longer view its input.", author->actor()),
      kAuthorRemedy);
  for (const Datasource& input : home.catalog().datasources_by_id({ids.begin(), ids.end()})) {
    if (can_see(*author, input)) rights.viewable.insert(input.id);
  }
  return rights;
}

std::optional<Finding> schedule_problem(Home& home, const Datasource& datasource) {
  const auto lack = author_lack(home, datasource, lack_for_refresh);
  if (!lack) return std::nullopt;
  return make_error("schedule_lacks_rights", "the schedule cannot fire: " + *lack, kAuthorRemedy);
}

std::optional<Finding> author_problem(Home& home, const Datasource& datasource) {
  if (auto problem = flow_problem(home, datasource)) return problem;
  if (!datasource.definition.schedule.empty()) {
    if (auto reason = switched_off_reason(home.catalog(), datasource)) return reason;
    if (auto problem = schedule_problem(home, datasource)) return problem;
  }
  const auto lack =
      datasource.definition.input_ids().empty() ? std::nullopt : author_lack(home, datasource, lack_for_contract);
  if (!lack) return std::nullopt;
  return make_error("contract_lacks_rights", "the contract cannot be checked: " + *lack, kAuthorRemedy);
}

void settle_author(const Context& context, const Datasource& before, Datasource& after, bool take_over) {
  if (before.author_id == context.user().id) return;
  if (!take_over) {
    const bool is_scheduled = !after.definition.schedule.empty();
    const bool adds_rule = adds_rule_with_input(before, after);
    const bool redirects_runs = (is_scheduled || after.definition.has_sql()) && changes_places(before, after);
    // One author answers for all of the work, so only an edit of its most far-reaching part hands it over.
    bool rewrites_work = redirects_runs || (is_scheduled && before.definition.schedule != after.definition.schedule);
    if (!after.definition.input_ids().empty()) rewrites_work = adds_rule;
    if (after.definition.has_sql())
      rewrites_work =
          before.definition.sql != after.definition.sql || before.definition.inputs != after.definition.inputs;

    if (!rewrites_work && !adds_rule && !redirects_runs) return;
    if (!rewrites_work) fail_take_over_needed(before, "acts with its author's rights, and this change would use them");
    if (author_problem(context.home(), before)) {
      fail_take_over_needed(before, "has stopped because its author lacks rights, and this change would restart it");
    }
  }
  require_rights_of_author(context, after);
  after.author_id = context.user().id;
}

bool has_unattended_work(const Datasource& datasource) {
  return datasource.definition.has_sql() || !datasource.definition.schedule.empty() ||
         !datasource.definition.input_ids().empty();
}

}  // namespace sheaf
