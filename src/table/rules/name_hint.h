// What a column's name says of its values. It only tips the balance where the values can be read two ways.
#pragma once

#include <string_view>

namespace sheaf {

struct NameHint {
  bool quantity = false;    // "Unit price", "Betrag", "Q1 2026"
  bool code = false;        // "Version", "Account no."
  bool maybe_code = false;  // "Section", "Period": often a code, and sometimes a figure.
  bool hours = false;
  bool minutes = false;

  bool operator==(const NameHint&) const = default;
};

// Knows English and the larger European languages.
NameHint name_hint(std::string_view name);

}  // namespace sheaf
