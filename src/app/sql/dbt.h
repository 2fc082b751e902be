// A dbt project for the datasources that the user may view: imported ones as seeds, flows as models, rules as tests.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "app/context.h"
#include "base/effort.h"
#include "base/finding.h"
#include "writers/byte_sink.h"

namespace sheaf {

struct DbtReport {
  std::int64_t seeds = 0;
  std::int64_t sources = 0;
  std::int64_t models = 0;
  std::int64_t tests = 0;
  Findings findings;
};

// Takes one file: its path within the project, and a function that gives its bytes to a sink.
using DbtFileSink = std::function<void(const std::string& path, const std::function<void(const ByteSink&)>& produce)>;

// `sources` is empty, or names a connection: what is delivered through it is declared as sources, in place of seeds.
DbtReport make_dbt_project(const Context& context, const std::string& sources, const DbtFileSink& sink,
                           const Effort& effort);

// Into a folder of this machine. It replaces seeds/sheaf, models/sheaf and tests/sheaf there, and no other file.
DbtReport write_dbt_project(const Context& context, const std::string& folder, const std::string& sources,
                            const Effort& effort);

}  // namespace sheaf
