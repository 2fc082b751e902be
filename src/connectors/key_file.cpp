#include "connectors/key_file.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/json.h"
#include "base/setting.h"
#include "base/text.h"

namespace sheaf {

void take_key_file(Json& settings, const std::string& secret, std::string_view mark) {
  const std::string name = secret + "_file";
  if (!settings.contains(name)) return;
  if (settings.contains(secret))
    fail_setting(name, fmt::format("is given together with {}.", secret), "Give one of them.");
  const std::string path = settings[name];
  // The key itself, given by mistake, must not come back in a message about a missing file.
  if (path.contains(mark))
    fail_setting(name, "holds a key, not a file's name.", fmt::format("Give that as {}.", secret));
  settings[secret] = read_small_file(path, 1 << 20);
  settings.erase(name);
}

void trim_pasted(Json& settings, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (settings.contains(name)) settings[name] = std::string(trim(settings[name].get_ref<const std::string&>()));
  }
}

}  // namespace sheaf
