#pragma once

#include "base/effort.h"
#include "base/finding.h"
#include "store/home.h"

namespace sheaf {

// The cells around a finding's place, as its file holds them now: file, sheet, url, cell, the letters of the columns,
// and rows of texts. Without a cell, it is the sheet's top left corner. It parses the file, so a server calls it in a
// child process.
Json cells_around(Home& home, const Datasource& datasource, const Place& place, const Effort& effort);

// The same with a text file read in `encoding`. It shows the first cell that is not plain ASCII, since only such a cell
// tells one encoding from another.
Json cells_in_encoding(Home& home, Datasource datasource, Place place, const std::string& encoding,
                       const Effort& effort);

// For a screen: a text of more than 1,000 bytes is cut there, and ends with an ellipsis.
std::string shown_text(std::string text);

}  // namespace sheaf
