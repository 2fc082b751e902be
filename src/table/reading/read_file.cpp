#include "table/reading/read_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/open.h"
#include "formats/unpack.h"
#include "table/copies.h"
#include "table/reading/read_table.h"
#include "table/sheet/read_sheets.h"
#include "table/sheet/sheet_choice.h"

namespace sheaf {
namespace {

std::optional<PackedFiles> open_archive(const File& file, const std::string& path, const SheetSettings& settings) {
  limits().file_bytes.check(file.size(), "the size of the file");
  return settings.unpack || file_extension(path) == "zip" ? PackedFiles::open(file) : std::nullopt;
}

std::unique_ptr<Workbook> open_plain(File file, const std::string& path, const SheetSettings& settings) {
  if (settings.unpack && file_extension(path) != "gz") file = gunzipped(std::move(file));
  return open_workbook(std::move(file), path, settings.format, settings.csv);
}

// An override for an archive applies to each file in it that has none of its own.
const SheetSettings& member_settings(const ReadSettings& settings, const std::string& path, const std::string& member) {
  const SheetSettings& own = settings.for_file(path + "/" + member);
  return &own != &settings.common ? own : settings.for_file(path);
}

// What is packed within an archive is not unpacked in its turn, or a small file could hold endless work.
std::unique_ptr<Workbook> open_member(PackedFiles& archive, const std::string& name, const SheetSettings& settings,
                                      const std::stop_token& stop) {
  return open_workbook(archive.unpack(name, stop), without_gz(name), settings.format, settings.csv);
}

// Passes on the parts of one file of an archive.
class MemberSink final : public PartSink {
 public:
  MemberSink(PartSink& next, std::string member, Findings& notices)
      : next_(next), member_(std::move(member)), notices_(notices) {
    next.set_member(member_);
  }

  void begin(const std::string& sheet, const std::vector<PartColumn>& columns) override { next_.begin(sheet, columns); }
  void write(Batch batch) override { next_.write(std::move(batch)); }
  void end(Part part) override {
    part.member = member_;
    append(part.findings, std::exchange(notices_, {}));
    next_.end(std::move(part));
  }

 private:
  PartSink& next_;
  std::string member_;
  Findings& notices_;  // About the archive; the first part takes them.
};

std::vector<std::string> members_to_read(const PackedFiles& archive, const std::string& path,
                                         const ReadSettings& settings, Findings& notices) {
  std::vector<std::string> taken;
  std::vector<std::string> passed_over;
  for (const std::string& name : archive.names()) {
    if (settings.excludes(fmt::format("{}/{}", path, name)) || file_name(name).starts_with("~$")) continue;
    // A file that is alone in its archive is as good as named.
    const bool alone = archive.names().size() == 1 && !is_packed_name(name);
    (alone || format_takes(member_settings(settings, path, name).format, name) ? taken : passed_over).push_back(name);
  }
  if (taken.empty()) {
    fail_file("no_files",
              passed_over.empty() ? "the archive holds no file to read."
                                  : fmt::format("the archive holds no table, only {}.", list_quoted(passed_over, 5)),
              "Check format and exclude. An archive within an archive is not unpacked.", {.file = path});
  }
  if (!passed_over.empty()) {
    notices.push_back(make_notice("files_passed_over",
                                  fmt::format("passed over {} in its archive, which format does not take: {}.",
                                              count_of(std::ssize(passed_over), "file"), list_quoted(passed_over, 5)),
                                  "To stop this notice, list them in exclude.", {}, std::ssize(passed_over)));
  }
  return taken;
}

// Copies that have the same bytes are left out unread. Whoever stacks the parts judges the others.
std::vector<std::string> without_copies(const std::vector<std::string>& names, const PackedFiles& archive,
                                        Findings& notices) {
  std::vector<FileRows> files;
  files.reserve(names.size());
  for (const std::string& name : names) files.push_back({name, archive.tag_of(name), 1});
  Copies copies = find_copies(files);
  for (Finding& finding : copies.findings) {
    finding.place = {};
    if (finding.severity == Severity::notice) notices.push_back(std::move(finding));
  }
  std::vector<std::string> kept;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!copies.left_out[index]) kept.push_back(names[index]);
  }
  return kept;
}

void read_archive(PackedFiles& archive, const std::string& path, const ReadSettings& settings, PartSink& sink,
                  const Effort& effort) {
  Findings notices;
  Findings problems;
  for (const std::string& name : without_copies(members_to_read(archive, path, settings, notices), archive, notices)) {
    const std::string whole = fmt::format("{}/{}", path, name);
    const SheetSettings& own = member_settings(settings, path, name);
    try {
      MemberSink member(sink, name, notices);
      read_workbook(*of_file(whole, [&] { return open_member(archive, name, own, effort.stop); }), whole, own, member,
                    effort);
    } catch (const Error& error) {
      if (error.failure() != Failure::bad_file) throw;
      append(problems, error.findings());
      if (std::ranges::contains(problems, "limit_exceeded", &Finding::code)) break;
    }
  }
  if (!problems.empty()) throw Error(Failure::bad_file, std::move(problems));
}

}  // namespace

void read_file(File file, const std::string& path, const ReadSettings& settings, PartSink& sink, const Effort& effort,
               const ReadFileOptions& options) {
  const SheetSettings& own = settings.for_file(path);
  if (auto archive = of_file(path, [&] { return open_archive(file, path, own); }))
    return read_archive(*archive, path, settings, sink, effort);
  read_opened_file(*of_file(path, [&] { return open_plain(std::move(file), path, own); }), path, settings, sink, effort,
                   options);
}

void read_opened_file(Workbook& workbook, const std::string& path, const ReadSettings& settings, PartSink& sink,
                      const Effort& effort, const ReadFileOptions& options) {
  const SheetSettings& own = settings.for_file(path);
  if (options.sheets != nullptr && !workbook.delimiter()) *options.sheets = workbook.sheets();
  if (const auto doubt = moved_sheet(workbook, own, options.last_sheet)) {
    Findings findings{*doubt};
    locate(findings, path);
    settings.drop_accepted(findings);
    if (!findings.empty()) throw Error(Failure::bad_file, std::move(findings));
  }
  read_workbook(workbook, path, own, sink, effort);
}

std::unique_ptr<Workbook> open_file(File file, const std::string& path, const std::string& member,
                                    const ReadSettings& settings, const std::stop_token& stop) {
  std::optional<PackedFiles> archive = open_archive(file, path, settings.for_file(path));
  if (!archive && !member.empty())
    fail_file("file_gone", "this file is not there any more.", "Refresh the datasource.");
  if (!archive) return open_plain(std::move(file), path, settings.for_file(path));
  Findings notices;
  const std::vector<std::string> names = members_to_read(*archive, path, settings, notices);
  if (!member.empty() && !std::ranges::contains(names, member))
    fail_file("file_gone", "the archive no longer holds this file.", "Refresh the datasource.");
  const std::string& name = member.empty() ? names[0] : member;
  return open_member(*archive, name, member_settings(settings, path, name), stop);
}

}  // namespace sheaf
