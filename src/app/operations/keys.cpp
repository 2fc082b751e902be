#include "app/operations/keys.h"

#include <fmt/format.h>

#include "app/audit.h"
#include "base/error.h"
#include "base/text.h"
#include "store/catalog_upkeep.h"

namespace sheaf {

SecretsSurvey survey_secrets(Database& catalog, const KeyRing& keys, const Secrets* target) {
  SecretsSurvey survey;
  for (SecretHolder& holder : secret_holders(catalog)) {
    bool is_whole = true;
    for (auto& [setting, token] : holder.tokens) {
      const std::optional<std::string> secret = keys.decrypt(token);
      is_whole &= secret.has_value();
      survey.readable += secret ? 1 : 0;
      if (secret && target) token = target->encrypt(*secret);
    }
    if (!is_whole) survey.unreadable.push_back(fmt::format("the {} {}", holder.noun, in_quotes(holder.name)));
    if (target) save_secret_tokens(catalog, holder);
  }
  return survey;
}

Finding unreadable_secrets(const SecretsSurvey& survey, Severity severity) {
  return {.severity = severity,
          .code = "wrong_fernet_key",
          .message = fmt::format("the secrets of {} were saved under another key.", list_some(survey.unreadable, 10)),
          .remedy = "Add that key to SECURITY__FERNET_KEY, after a comma, or give those secrets again.",
          .count = std::ssize(survey.unreadable)};
}

Rotation rotate_key(const Context& context) {
  const Secrets& secrets = context.home().secrets();
  Database& catalog = context.catalog().database();
  const std::string key_file = secrets.key_file();
  Transaction transaction(catalog);
  KeyRing known = secrets.keys();
  if (key_file.empty()) {
    // This is also how a key moves from the file to the variable.
    known = known.followed_by(KeyRing::from_file(context.home().path() + "/" + kKeyFileName));
    if (known.size() < 2) {
      fail_usage("bad_environment", fmt::format("{} does not hold a new key and an old one.", kKeyVariable),
                 "Make a key with `openssl rand -base64 32`, and set the variable to NEW,OLD on every machine first.");
    }
  }
  if (const SecretsSurvey survey = survey_secrets(catalog, known); !survey.unreadable.empty()) {
    throw Error(Failure::failed, unreadable_secrets(survey, Severity::error));
  }
  // The file holds every key until the commit, so a crash at any point loses no secret.
  const KeyRing all = KeyRing::generate().followed_by(known);
  if (!key_file.empty()) secrets.replace_key_file(all);
  const Rotation rotation{survey_secrets(catalog, known, &secrets).readable, key_file};
  forget_access_tokens(catalog);
  audit(context, "key.rotate", "", count_of(rotation.secrets, "secret"));
  transaction.commit();
  if (key_file.empty()) return rotation;
  // The last key stays, for the runs that read a secret before the commit. Another rotation may have begun since.
  const Transaction turn(catalog);
  if (secrets.keys().text() == all.text()) secrets.replace_key_file(KeyRing().followed_by(all, 2));
  return rotation;
}

}  // namespace sheaf
