#include "app/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "store/accounts/accounts.h"

namespace sheaf {
namespace {

bool capability_includes(Capability held, Capability wanted) {
  using enum Capability;
  if (held == wanted || held == manage) return true;
  return (held == edit && wanted == run) || (held != connect && wanted == view);
}

std::optional<Actor> living_actor(Home& home, const std::string& id) {
  if (id == kCommandLine) return Actor{.id = id, .name = kCommandLineName, .administrator = true};
  const auto user = Accounts(home.catalog().database()).user_by_id(id);
  if (!user || user->disabled) return std::nullopt;
  return Actor{.id = id, .name = user->name, .administrator = user->administrator};
}

}  // namespace

Context::Context(std::shared_ptr<Home> home, Actor actor) : home_(std::move(home)), actor_(std::move(actor)) {
  if (actor_.administrator) return;
  grants_ = Grants(catalog().database()).of_user(actor_.id);
  for (Grant& grant : grants_) grant.folder = fold_case(grant.folder);
}

bool Context::has(Capability capability, std::string_view folder) const {
  if (actor_.administrator) return true;
  const std::string key = fold_case(folder);
  return std::ranges::any_of(grants_, [&](const Grant& grant) {
    return capability_includes(grant.capability, capability) && is_within(key, grant.folder);
  });
}

Context command_line_context(std::shared_ptr<Home> home) {
  return user_context(std::move(home), std::string(kCommandLine));
}

Context user_context(std::shared_ptr<Home> home, const std::string& user_id) {
  auto actor = living_actor(*home, user_id);
  if (!actor) fail("not_signed_in", "this user has been removed or disabled.", "Ask an administrator.");
  return {std::move(home), std::move(*actor)};
}

std::optional<Context> find_author(Home& home, const Datasource& datasource) {
  auto actor = living_actor(home, datasource.author_id);
  if (!actor) return std::nullopt;
  actor->unattended = true;
  return Context({std::shared_ptr<Home>(), &home}, std::move(*actor));
}

Finding author_gone(const Datasource& datasource) {
  return make_error("author_gone",
                    fmt::format("{} acts with the rights of its author, who has been removed or disabled.",
                                in_quotes(datasource.name)),
                    "Have someone with the rights that it needs take it over.");
}

}  // namespace sheaf
