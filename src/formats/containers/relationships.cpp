#include "formats/containers/relationships.h"

#include <algorithm>

#include "base/text.h"
#include "formats/containers/xml.h"

namespace sheaf {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto escaped = text[at] == '%' ? leading_hex_byte(text.substr(at + 1)) : std::nullopt;
    decoded += escaped.value_or(text[at]);
    if (escaped) at += 2;
  }
  return decoded;
}

std::string resolve_target(std::string_view folder, std::string target) {
  std::ranges::replace(target, '\\', '/');
  if (!target.starts_with('/')) target.insert(0, folder);
  std::vector<std::string> names;
  for (std::string& name : split(target, '/')) {
    if (name == "..") {
      if (!names.empty()) names.pop_back();
    } else if (!name.empty() && name != ".") {
      names.push_back(std::move(name));
    }
  }
  return join(names, "/");
}

}  // namespace

Relationships::Relationships(ZipArchive& zip, std::string_view part) {
  const std::string folder(part.substr(0, part.rfind('/') + 1));
  const std::string listing = folder + "_rels/" + std::string(part.substr(folder.size())) + ".rels";
  if (!zip.contains(listing)) return;
  const auto stream = zip.open_small(listing);
  visit_xml_elements(*stream, listing, [&](std::string_view, std::string_view name, const XmlAttributes& attributes) {
    if (name != "Relationship" || attributes.text("TargetMode") == "External") return;
    const std::string_view type = attributes.text("Type");
    std::string target = resolve_target(folder, std::string(attributes.text("Target")));
    // A target is a URI; producers differ on whether the archive spells its escapes too.
    if (!zip.contains(target)) target = percent_decoded(target);
    all_.push_back({std::string(attributes.text("Id")), std::string(type.substr(type.rfind('/') + 1)), target});
  });
  std::ranges::stable_sort(all_, {}, &Relationship::id);
}

const Relationship* Relationships::with_id(std::string_view id) const {
  const auto found = std::ranges::lower_bound(all_, id, std::less<>(), &Relationship::id);
  return found != all_.end() && found->id == id ? &*found : nullptr;
}

const Relationship* Relationships::of_type(std::string_view type) const {
  const auto found = std::ranges::find(all_, type, &Relationship::type);
  return found != all_.end() ? &*found : nullptr;
}

}  // namespace sheaf
