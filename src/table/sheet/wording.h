// What the words of a cell say of its role: a column's name, a unit, a note, or a line drawn with dashes.
#pragma once

#include <cstdint>
#include <string_view>

#include "table/rules/layout.h"

namespace sheaf {

// "Date", "Unit price", "customer_id": what columns are often called, and things seldom.
bool is_common_name(std::string_view text);

// "kg", "kEUR", "(in thousands)", "%"
bool is_unit(std::string_view text);

// "Source: ERP", "* estimated", "END OF FILE", "(3 rows affected)"
bool is_marked_note(std::string_view text);

// Three words or more, or a full stop or colon after some.
bool is_sentence(std::string_view text);

// A sentence with a small word such as "are" or "sind", which the name of a thing does not have.
bool is_prose(std::string_view text);

constexpr bool is_likely_year(std::int64_t number) { return number >= 1950 && number <= 2100; }

// "Sales report", "Acme Ltd", "March 2026"
bool is_like_title(std::string_view text);

// "Page 2 of 7"
bool is_page_number(std::string_view text);

constexpr bool is_rule_mark(char c) { return c == '-' || c == '=' || c == '_' || c == '+' || c == '|' || c == ':'; }

// Nothing but dashes, equals signs and the like.
bool is_rule(const RowView& row);

// Such as "Cover" or "Read me".
bool is_cover_name(std::string_view sheet);

}  // namespace sheaf
