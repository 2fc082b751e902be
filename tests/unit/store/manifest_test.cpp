#include "store/manifest.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "base/error.h"
#include "base/scratch_folder.h"

namespace sheaf {
namespace {

Manifest keyed_manifest() {
  Manifest manifest{.source = "source", .keeps_old_rows = true, .keys = {"code"}, .digest = "digest"};
  manifest.expected_columns = manifest.columns = {{"code", {TypeId::text}}, {"qty", {TypeId::decimal, 9, 2}}};
  manifest.expected_columns.pop_back();
  manifest.files = {{.path = "march.csv",
                     .parameters = {{"month", TypeId::date, "", 3 * kDay}},
                     .state = FileState::retained,
                     .reading = Reading{.tag = "tag", .rows = 2},
                     .replaced = {1, ~0ULL, 7, {~0ULL}}}};
  manifest.inputs = {{"stock", "version 2", 5}};
  manifest.warnings = {make_warning("blank_keys", "the key is blank.", "Fill it in.").with_fix("Accept", {{"a", 1}})};
  return manifest;
}

std::string code_of_reading(const std::string& path, const std::string& text) {
  ::unlink(path.c_str());
  File::create(path).write(text);
  try {
    read_manifest(path);
    return "";
  } catch (const Error& error) {
    return error.findings().front().code;
  }
}

TEST(Manifest, ReadsBackWhatWasWritten) {
  const ScratchFolder folder;
  write_manifest(keyed_manifest(), folder.path() + "/m");
  EXPECT_TRUE(read_manifest(folder.path() + "/m") == keyed_manifest());
}

TEST(Manifest, NoFlippedBitOrCutGoesUnnoticed) {
  const ScratchFolder folder;
  const std::string path = folder.path() + "/m";
  write_manifest(keyed_manifest(), path);
  const std::string whole = read_small_file(path, 1 << 20);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    EXPECT_THAT(code_of_reading(path, flipped), testing::AnyOf("snapshot_damaged", "newer_format")) << at;
    EXPECT_EQ(code_of_reading(path, whole.substr(0, at)), "snapshot_damaged") << at;
  }
}

}  // namespace
}  // namespace sheaf
