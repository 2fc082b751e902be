// A datasource's author: the user whose rights its flow, its schedule and its contract act with.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "app/context.h"
#include "base/finding.h"
#include "store/input_rights.h"

namespace sheaf {

// What a run of the datasource may read with its author's rights as they are now.
InputRights author_rights(Home& home, const Datasource& datasource);

// The error `schedule_lacks_rights`, if it has a schedule and its author may not refresh it now.
std::optional<Finding> schedule_problem(Home& home, const Datasource& datasource);

// By ID: why a flow cannot run, a schedule cannot fire or a contract cannot be checked, if that is because the author
// is gone or lacks a right. It needs no signed-in user, and any viewer of the datasource may see the result.
std::map<std::string, Finding> author_problems(Home& home, std::span<const Datasource> datasources);

// Sets the author of `after`, which the user is saving in place of `before`. The user becomes the author by taking it
// over, or by rewriting the very work that runs with the author's rights; either needs all the rights of that work. An
// edit that would borrow the author's rights, or restart work that has stopped, is the Error `take_over_needed`.
void settle_author(const Context& context, const Datasource& before, Datasource& after, bool take_over);

// Whether anything of it runs with the author's rights.
bool has_unattended_work(const Datasource& datasource);

}  // namespace sheaf
