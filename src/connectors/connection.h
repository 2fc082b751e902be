// The types of connection: what each is set up with, and what it opens.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/finding.h"
#include "base/setting.h"
#include "connectors/destination.h"
#include "connectors/file_store.h"
#include "connectors/table_source.h"
#include "net/shared_state.h"

namespace sheaf {

// The secret that a user's sign-in leaves with a connection. It is no setting: nobody gives it.
inline constexpr const char* kRefreshToken = "refresh_token";

struct ConnectionType;

// A saved connection, ready for use. It must outlive what is opened with it.
struct ConnectionAccess {
  std::string name;
  const ConnectionType& type;
  const Json& settings;  // Without the secrets.
  // Decrypts the secret setting of this name. It is called only to sign in.
  std::function<std::string(std::string_view setting)> secret;
  SharedState& shared;
  Clock& clock;
  bool person_waiting = false;  // Tests and previews give up sooner than runs.
  // Saves at once a secret that the service has rotated, unless another has been saved since this one was read.
  std::function<void(std::string_view setting, const std::string& value)> replace_secret;
};

// One step of `connection test`. The test ends at the first that fails.
struct TestStep {
  std::string name;    // "token"
  std::string detail;  // What was found, when it passed.
  Findings findings;   // An error if it failed; it may also pass with a warning.
  bool try_later = false;
  std::map<std::string, std::string> learnt;  // Settings to save with the connection, such as a host key to pin.
};

// Where a connection's paths start. It holds no secret.
struct StoreAddress {
  // The namespace and the start of a name, by OpenLineage's conventions, so that other tools' events meet ours.
  std::string space;
  std::string top;
  // A path that is equal for all connections of the type that reach this place, as far as their settings tell.
  std::string identity;
};

// What a user does at the service before a connection can work. The web app shows it beside the form.
struct SetupGuide {
  SettingValue only_with;
  std::string_view title;
  // These may hold **bold** and `code`. {redirect} stands for the address to which a sign-in returns.
  std::vector<std::string_view> steps;
  std::string_view note;
};

// How the web app presents a type of connection.
struct ConnectionLook {
  std::string_view title;
  std::string_view icon = "plug";  // Or folder, library, sheet, server, cloud or database.
  std::string_view reaches;        // The setting that best tells one connection from another.
  std::vector<SetupGuide> guides;  // The first that applies is shown.
};

struct ConnectionType {
  std::string_view name;
  std::string_view summary;
  ConnectionLook look;
  // False where the settings cannot make the server touch its own disk or network, so that CONNECT is enough.
  bool is_for_administrators = true;
  SettingValue login_with;  // With this value a user signs in, and leaves kRefreshToken. Empty if nobody ever does.
  Settings settings;
  // Called before saving, on the checked settings with the secrets that were given, in clear. Refuses what cannot
  // work, and may rewrite them: a key file becomes the secret `key`, and the email beside it. It sends no request.
  std::function<void(Json& settings)> prepare;
  std::function<std::vector<TestStep>(const ConnectionAccess&, const std::stop_token&)> test;
  // Empty for a type that is no store of files.
  std::function<std::unique_ptr<FileStore>(const ConnectionAccess&, const std::stop_token&)> open_store;
  // What it offers to read besides files.
  std::vector<const SourceType*> other_sources;
  // From the prepared settings. Every type with a store or a destination has it.
  std::function<StoreAddress(const Json& settings)> address;
  // Nothing for a type that takes no deliveries.
  std::optional<DestinationType> destination;
  // For a type with several ways to sign in: whether these prepared settings use the secret of this name. One that is
  // not used is neither asked for nor kept. Empty if all its secrets are always needed.
  std::function<bool(const Json& settings, std::string_view secret)> uses_secret;
  // Optional. Before prepare(), copies into a new declaration what the stored one has and no user need repeat.
  std::function<void(Json& given, const Json& stored)> carry_over;

  // What a datasource can read through it, the usual one first. None for a type that only takes deliveries.
  std::vector<const SourceType*> sources() const;
};

// An Error for a type that only takes deliveries, and so has nothing to read or browse.
void require_readable(const ConnectionType& type, const std::string& name);

// Whether a connection with these settings works only once a user has signed in.
bool needs_login(const ConnectionType& type, const Json& settings);

// Whether require_writable() would pass.
bool is_writable(const ConnectionType& type, const Json& settings);

// An Error unless the type takes deliveries and, if it has the setting `allow_write`, the connection has turned it on.
void require_writable(const ConnectionType& type, const std::string& name, const Json& settings);

const std::vector<ConnectionType>& connection_types();

// An unknown name is a usage error that suggests the nearest.
const ConnectionType& connection_type(std::string_view name);

}  // namespace sheaf
