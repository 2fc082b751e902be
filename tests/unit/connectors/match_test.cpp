#include "connectors/files/match.h"

#include <gmock/gmock.h>

#include <mutex>
#include <random>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

// Its folders are those that the paths of its files imply.
class MemoryStore final : public FileStore {
 public:
  explicit MemoryStore(const std::vector<std::string>& files) {
    items_[""] = {.is_folder = true};
    for (const std::string& file : files) {
      for (std::string path = file; !path.empty(); path = parent_path(path)) {
        items_[path] = {.id = path, .path = path, .is_folder = path != file};
      }
    }
  }

  bool has_lasting_ids() const override { return false; }
  unsigned concurrency() const override { return 3; }
  std::optional<Item> find(const std::string& path, const std::stop_token& /*stop*/) override {
    for (const auto& [own, item] : items_) {
      if (equals_ascii_case(own, path)) return item;
    }
    return std::nullopt;
  }
  std::vector<Item> list(const Item& folder, const std::stop_token& /*stop*/) override {
    if (file_name(folder.path) == "broken") fail_folder_gone(folder.path);
    const std::scoped_lock lock(mutex_);
    listed.push_back(folder.path);
    std::vector<Item> children;
    for (const auto& [path, item] : items_) {
      if (!path.empty() && parent_path(path) == folder.path) children.push_back(item);
    }
    return children;
  }
  std::optional<Item> describe(const std::string& id, const std::stop_token& stop) override { return find(id, stop); }
  std::optional<std::string> current_tag(const Item& file, const std::stop_token&) override { return file.tag; }
  std::optional<File> fetch(const Item&, const Spool&, const std::stop_token&) override { return std::nullopt; }

  std::vector<std::string> listed;

 private:
  std::map<std::string, Item> items_;
  std::mutex mutex_;
};

std::vector<std::string> paths_of(const Matches& matches) {
  std::vector<std::string> paths;
  paths.reserve(matches.files.size());
  for (const MatchedFile& file : matches.files) paths.push_back(file.item.path);
  return paths;
}

TEST(Match, ListsOnlyFoldersThatCanMatchAndEachOnce) {
  MemoryStore store({"Top/2025/a.csv", "Top/2026/B.csv", "Top/2026/deep/c.csv", "Top/old/d.csv", "Other/e.csv"});
  const Matches matches = match_files(store, {"top/20*/*.csv", "TOP/2026/b.*", "Top/2027/*.csv"}, {}, {});
  EXPECT_THAT(paths_of(matches), ElementsAre("Top/2025/a.csv", "Top/2026/B.csv"));
  EXPECT_THAT(store.listed, UnorderedElementsAre("Top", "Top/2025", "Top/2026"));
  EXPECT_EQ(matches.files[1].pattern, 0U);
  EXPECT_THAT(matches.unmatched, ElementsAre(2U));
}

TEST(Match, AWildcardTakesOnlyTheFormatAndANameTakesAnything) {
  MemoryStore store({"a.xlsx", "~$a.xlsx", "b.csv", "c.txt", "old.xlsx/d.pdf", "draft.xlsx"});
  ReadSettings settings{.common = {.format = Format::excel}, .exclude = {"draft*"}};
  EXPECT_THAT(paths_of(match_files(store, {"*"}, settings, {})), ElementsAre("a.xlsx"));
  EXPECT_THAT(paths_of(match_files(store, {"c.txt"}, settings, {})), ElementsAre("c.txt"));
  settings.common.format = Format::csv;
  EXPECT_THAT(paths_of(match_files(store, {"*.txt"}, settings, {})), ElementsAre("c.txt"));
}

TEST(Match, WithNoFileItSaysWhatWasFound) {
  MemoryStore store({"in/a.csv", "in/b.pdf"});
  const std::pair<const char*, const char*> cases[] = {{"in/*.xlsx", R"(found instead: "in/a.csv" and "in/b.pdf")"},
                                                       {"in/b*", "left out by format"},
                                                       {"in", "\"in\" is a folder"},
                                                       {"out/*.csv", "no folder \"out\""}};
  for (const auto& [pattern, expected] : cases) {
    EXPECT_THAT(match_files(store, {pattern}, {}, {}).findings.at(0).message, HasSubstr(expected));
  }
}

TEST(Match, OneFailedListingFailsTheWhole) {
  MemoryStore store({"a/1.csv", "broken/2.csv", "c/3.csv"});
  EXPECT_THROW(match_files(store, {"*/*.csv"}, {}, {}), Error);
}

TEST(Match, TheWalkAgreesWithMatchingEveryPath) {
  std::mt19937 random(1);
  const auto path_from = [&](const std::vector<std::string>& folders, const std::vector<std::string>& files) {
    std::string path;
    for (auto depth = random() % 4; depth > 0; --depth) path += folders[random() % folders.size()] + "/";
    return path + files[random() % files.size()];
  };
  for (int round = 0; round < 300; ++round) {
    std::set<std::string> files;
    while (files.size() < 15) files.insert(path_from({"a", "Ab", "b"}, {"x.csv", "Xy.csv", "z.pdf"}));
    std::vector<std::string> patterns(1 + random() % 3);
    for (std::string& pattern : patterns) {
      pattern = path_from({"A", "ab", "*", "**", "a*", "?"}, {"X.csv", "x?.csv", "*", "**", "z.pdf"});
    }
    std::vector<std::string> expected;
    for (const std::string& file : files) {
      const auto takes = [&](const std::string& pattern) { return pattern_takes(pattern, file, {}); };
      if (std::ranges::any_of(patterns, takes)) expected.push_back(file);
    }
    std::ranges::sort(expected, path_less);
    MemoryStore store({files.begin(), files.end()});
    ASSERT_EQ(paths_of(match_files(store, patterns, {}, {})), expected) << join(patterns, " ");
    ASSERT_EQ(std::set(store.listed.begin(), store.listed.end()).size(), store.listed.size()) << join(patterns, " ");
  }
}

}  // namespace
}  // namespace sheaf
