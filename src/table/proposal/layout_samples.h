// A few of a table's files, opened so that layouts can be proposed for all of them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "table/proposal/propose.h"

namespace sheaf {

struct SampleSource {
  std::string path;
  std::int64_t size = 0;
};

// Up to three, the likeliest first. It opens the first file, the last, and some between. If no layout holds on all of
// those, that is an Error with the findings of the likeliest.
//
// Where `given` has a `path` with wildcards and no variables, the layouts get variables for the parts of the files'
// names that vary.
std::vector<ProposedLayout> propose_for_files(
    const std::vector<SampleSource>& files,
    const std::function<std::unique_ptr<Workbook>(const std::string& path)>& open, const Json& given, Audience audience,
    const Effort& effort);

// `number` counts from 1. One that was not proposed is an Error.
const ProposedLayout& numbered_layout(const std::vector<ProposedLayout>& layouts, std::int64_t number);

}  // namespace sheaf
