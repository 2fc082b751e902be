// append_by_key: which rows give way to which. Only the keys of the new rows are held in memory, at 16 bytes each.
#pragma once

#include <vector>

#include "refresh/plan.h"

namespace sheaf {

// A file with new content, some of whose last rows had been replaced by other files.
struct EditedFile {
  std::size_t file = 0;  // In the plan.
  const KnownFile* before = nullptr;
  std::int64_t rows_replaced = 0;
};

// Takes out of `arrivals` the rows that other files had replaced and that the edit did not touch, so that editing one
// row of January does not undo February's corrections. A `refused` Error if it cannot tell which those are.
void hold_back_replaced_rows(const Work& work, Plan& plan, const std::vector<EditedFile>& edited,
                             std::vector<PlannedPart>& arrivals);

// Adds `arrivals` to the plan, and takes out the rows whose key they bring. Among themselves, the file that was
// modified last has a key, or of two equally old the one whose path comes last. Returns whether they may have brought
// repeated or blank keys.
bool merge_by_key(const Work& work, Plan& plan, std::vector<PlannedPart> arrivals);

// Warns of the keys that are on several rows of the table, and of the blank ones.
Findings check_keys(const Work& work, const std::vector<KnownFile>& files, const std::vector<PlannedPart>& parts);

}  // namespace sheaf
