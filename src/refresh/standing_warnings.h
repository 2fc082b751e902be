// Which warnings go on counting against a table's health once the run that found them is over.
#pragma once

#include <string>

#include "refresh/work.h"

namespace sheaf {

// Sets the manifest's `warnings` and `expected_columns`. `found` is all that the run has to say of the table.
void note_standing_warnings(const Work& work, const Findings& found, Manifest& manifest);

// Forgetting a file looks at no other, so the last refresh's warnings about those still hold.
Findings warnings_after_forget(const Work& work, const Manifest& manifest, const std::string& forgotten);

}  // namespace sheaf
