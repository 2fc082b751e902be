#pragma once

// "Use this table": text to paste into other tools, so that they read a datasource's current version from the server.

#include <string>
#include <vector>

#include "app/context.h"

namespace sheaf {

struct Recipe {
  std::string tool;  // "power_query"
  std::string title;
  std::string steps;  // What to do with the text. It may hold `code`.
  std::string text;   // It holds no token.
};

// `server` is the address at which those tools reach Sheaf.
std::vector<Recipe> recipes_for(const Context& context, const std::string& datasource, const std::string& server);

}  // namespace sheaf
