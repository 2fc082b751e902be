// The use cases of contracts. `rules` is always a list as the setting `contract` takes it.
#pragma once

#include <optional>
#include <string>

#include "app/change.h"
#include "app/context.h"
#include "base/effort.h"

namespace sheaf {

// {datasource, version, contract: [rule...]}: rules that the current table keeps. Nothing is saved.
Json propose_contract(const Context& context, const std::string& name, const Effort& effort);

// Checks the current table against the saved contract, or against a draft, which takes EDIT. It gives
// {datasource, version, status: "passed" | "failed", findings, rules: [{rule, description, severity,
// status: "passed" | "broken" | "unchecked", count, finding?, examples: [{value, file?, sheet?, cell?, row?}]}]}.
Json check_contract(const Context& context, const std::string& name, const std::optional<Json>& draft,
                    const Effort& effort);

// Replaces the contract; an empty list takes it away. It applies from the next run. With `expected`, the rules that
// the editor saw, it is the Error `stale_write` if those have changed.
Change save_contract(const Context& context, const std::string& name, const Json& rules,
                     const std::optional<Json>& expected = std::nullopt);

// As a document of the Open Data Contract Standard 3.1.0. yaml_text() gives its usual form.
Json export_contract(const Context& context, const std::string& name);

}  // namespace sheaf
