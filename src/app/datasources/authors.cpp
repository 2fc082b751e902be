#include "app/datasources/authors.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/permissions.h"
#include "base/error.h"
#include "base/text.h"
#include "definition/declaration.h"
#include "definition/flow.h"
#include "store/schedules.h"

namespace sheaf {
namespace {

constexpr const char* kAuthorRemedy = "Give those rights back, or have someone who has them take the datasource over.";

// What a user lacks for each kind of work, worded to follow their name.
class Lacks {
 public:
  using Lack = std::optional<std::string>;

  explicit Lacks(Context user) : user_(std::move(user)), abilities_(user_) {}
  Lacks(const Lacks&) = delete;
  Lacks& operator=(const Lacks&) = delete;

  const std::string& name() const { return user_.actor(); }

  Lack for_refresh(const Datasource& datasource) const {
    if (!user_.has(Capability::run, folder_of(datasource.name))) return "may not run it";
    if (user_.user().administrator || abilities_.can_refresh(datasource)) return std::nullopt;
    return "lacks CONNECT for one of its connections";
  }

  Lack for_flow(const Datasource& flow) const {
    for (const FlowInput& input : flow.definition.inputs) {
      if (user_.user().administrator || can_see(user_, user_.catalog().datasource_by_id(input.id))) continue;
      // The flow's viewers read this, and may not learn where the input is.
      return input.name.contains('/') ? "may not view one of its inputs"
                                      : "may not view its input " + in_quotes(input.name);
    }
    return for_refresh(flow);
  }

  Lack for_contract(const Datasource& datasource) const {
    const std::set<std::string> ids = datasource.definition.input_ids();
    const auto is_viewable = [&](const Datasource& input) { return can_see(user_, input); };
    if (std::ranges::all_of(user_.catalog().datasources_by_id({ids.begin(), ids.end()}), is_viewable))
      return std::nullopt;
    return "may not view a datasource that it reads";
  }

 private:
  Context user_;
  Abilities abilities_;
};

// Looks each author up once, however many datasources they have.
class Authors {
 public:
  explicit Authors(Home& home) : home_(home) {}

  std::optional<Finding> flow_problem(const Datasource& datasource) {
    const auto lack = datasource.definition.has_sql() ? lack_of(datasource, &Lacks::for_flow) : std::nullopt;
    if (!lack) return std::nullopt;
    return make_error("flow_switched_off",
                      fmt::format("the flow {} is switched off: {}", in_quotes(datasource.name), *lack), kAuthorRemedy);
  }

  std::optional<Finding> schedule_problem(const Datasource& datasource) {
    const auto lack = datasource.definition.has_schedule() ? lack_of(datasource, &Lacks::for_refresh) : std::nullopt;
    if (!lack) return std::nullopt;
    return make_error("schedule_lacks_rights", "the schedule cannot fire: " + *lack, kAuthorRemedy);
  }

  std::optional<Finding> contract_problem(const Datasource& datasource) {
    const auto lack =
        datasource.definition.input_ids().empty() ? std::nullopt : lack_of(datasource, &Lacks::for_contract);
    if (!lack) return std::nullopt;
    return make_error("contract_lacks_rights", "the contract cannot be checked: " + *lack, kAuthorRemedy);
  }

 private:
  // A sentence that says what the author lacks, if anything.
  Lacks::Lack lack_of(const Datasource& datasource, Lacks::Lack (Lacks::*work)(const Datasource&) const) {
    const auto [known, is_new] = by_id_.try_emplace(datasource.author_id);
    std::optional<Lacks>& author = known->second;
    if (auto found = is_new ? find_author(home_, datasource) : std::nullopt) author.emplace(std::move(*found));
    if (!author) return "its author has been removed or disabled.";
    const Lacks::Lack lack = (*author.*work)(datasource);
    if (!lack) return std::nullopt;
    return fmt::format("its author, {}, {}.", in_quotes(author->name()), *lack);
  }

  Home& home_;
  std::map<std::string, std::optional<Lacks>> by_id_;
};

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
  const Lacks lacks(context);
  auto lack = datasource.definition.has_sql() ? lacks.for_flow(datasource) : std::nullopt;
  if (!lack && datasource.definition.has_schedule()) lack = lacks.for_refresh(datasource);
  if (!lack) lack = lacks.for_contract(datasource);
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
  InputRights rights{.switched_off = Authors(home).flow_problem(datasource)};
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
  return Authors(home).schedule_problem(datasource);
}

std::map<std::string, Finding> author_problems(Home& home, std::span<const Datasource> datasources) {
  Authors authors(home);
  const std::map<std::string, Finding> reasons = switched_off_reasons(home.catalog(), datasources);
  std::map<std::string, Finding> problems;
  for (const Datasource& datasource : datasources) {
    std::optional<Finding> problem = authors.flow_problem(datasource);
    if (!problem && reasons.contains(datasource.id)) problem = reasons.at(datasource.id);
    if (!problem) problem = authors.schedule_problem(datasource);
    if (!problem) problem = authors.contract_problem(datasource);
    if (problem) problems.emplace(datasource.id, std::move(*problem));
  }
  return problems;
}

void settle_author(const Context& context, const Datasource& before, Datasource& after, bool take_over) {
  if (before.author_id == context.user().id) return;
  if (!take_over) {
    const bool is_scheduled = after.definition.has_schedule();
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
    if (!author_problems(context.home(), {&before, 1}).empty()) {
      fail_take_over_needed(before, "has stopped because its author lacks rights, and this change would restart it");
    }
  }
  require_rights_of_author(context, after);
  after.author_id = context.user().id;
}

bool has_unattended_work(const Datasource& datasource) {
  return datasource.definition.has_sql() || datasource.definition.has_schedule() ||
         !datasource.definition.input_ids().empty();
}

}  // namespace sheaf
