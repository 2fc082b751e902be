#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "store/accounts/grants.h"
#include "store/home.h"

namespace sheaf {

// The user ID of the built-in administrator.
inline constexpr std::string_view kCommandLine = "command-line";

struct Actor {
  std::string id;  // A user's, or kCommandLine.
  std::string name;
  bool administrator = false;
  bool read_only = false;     // Came with a read-only token.
  bool unattended = false;    // A schedule, a flow or a contract is acting with this user's rights.
  std::string credential_id;  // Of the session or token that they came with.
};

// What every use case is given first: the home folder, and who is acting in it. The grants are read when it is made, so
// make one for each request and each run. sessions.h makes one from a session or a token.
class Context {
 public:
  Context(std::shared_ptr<Home> home, Actor actor);

  Home& home() const { return *home_; }
  const std::shared_ptr<Home>& shared_home() const { return home_; }
  Catalog& catalog() const { return home_->catalog(); }
  const Actor& user() const { return actor_; }
  // The name, as runs and the audit log record it.
  const std::string& actor() const { return actor_.name; }
  // Only then may a setting name a file or a variable of this machine.
  bool is_command_line() const { return actor_.id == kCommandLine; }

  // Whether the user has the capability on a folder, given by its path; "" is the top. It takes no account of
  // `read_only`: permissions.h has the checks that use cases make.
  bool has(Capability capability, std::string_view folder) const;
  // The user's own and their groups', with the paths case folded.
  const std::vector<Grant>& grants() const { return grants_; }

 private:
  std::shared_ptr<Home> home_;
  Actor actor_;
  std::vector<Grant> grants_;
};

Context command_line_context(std::shared_ptr<Home> home);

// For work that was queued, or handed to another process, under `user().id`. A `not_signed_in` Error if that user has
// since been removed or disabled.
Context user_context(std::shared_ptr<Home> home, const std::string& user_id);

// The datasource's author, or nothing if they have been removed or disabled. It must not outlive `home`.
std::optional<Context> find_author(Home& home, const Datasource& datasource);

// The error of work that needed them.
Finding author_gone(const Datasource& datasource);

}  // namespace sheaf
