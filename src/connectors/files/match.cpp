#include "connectors/files/match.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/ordered_jobs.h"
#include "base/text.h"
#include "formats/unpack.h"

namespace sheaf {
namespace {

// Whether a file whose path matches the pattern is taken.
bool settings_take(std::string_view pattern, std::string_view path, const ReadSettings& settings) {
  if (settings.excludes(path)) return false;
  if (!has_wildcard(file_name(pattern))) return true;
  const Format format = settings.for_file(path).format;
  if (format_takes(format, path)) return true;
  const bool unpacks = settings.for_file(path).unpack || is_packed_name(pattern);
  if (unpacks && is_packed_name(path)) return true;
  // `*.txt` under `format: csv` can only be meant as it is written.
  const std::string extension = file_extension(pattern);
  return (format == Format::csv || format == Format::tsv) && !extension.empty() && !has_wildcard(extension) &&
         !format_takes(Format::automatic, "a." + extension) && !file_name(path).starts_with("~$");
}

// One name of a pattern.
struct NamePattern {
  std::string text;
  // Its longest plain part, folded. With 1,000 patterns, looking for it first spares most matching.
  std::string needle;

  explicit NamePattern(std::string name) : text(std::move(name)) {
    std::string parts = text;
    std::ranges::replace(parts, '?', '*');
    needle = fold_case(plain_text(std::ranges::max(split(parts, '*'), {}, &std::string::size)));
  }
  bool any_depth() const { return text == "**"; }
  bool matches(const std::string& folded) const { return folded.contains(needle) && wildcard_match(text, folded); }
};

// A pattern, and the name of it that a folder's items are to be compared with.
using Cursor = std::pair<std::size_t, std::size_t>;
using Cursors = std::set<Cursor>;

struct Visit {
  Item folder;
  Cursors cursors;
};

class Walk {
 public:
  Walk(FileStore& store, const std::vector<std::string>& patterns, const ReadSettings& settings)
      : store_(store), patterns_(patterns), settings_(settings), matched_(patterns.size()) {
    for (const std::string& pattern : patterns) {
      const std::vector<std::string> names = split(pattern, '/');
      names_.emplace_back(names.begin(), names.end());
    }
  }

  Matches run(const std::stop_token& stop) {
    find_starts(stop);
    // By depth, so that all the patterns that reach a folder have done so before it is listed.
    while (!waiting_.empty()) {
      std::vector<Visit> level;
      for (auto& [path, visit] : waiting_.begin()->second) level.push_back(std::move(visit));
      waiting_.erase(waiting_.begin());
      in_parallel(
          level, stop, [&](const Visit& visit, const std::stop_token& own) { return store_.list(visit.folder, own); },
          [&](const Visit& visit, const std::vector<Item>& items) {
            for (const Item& item : items) consider(item, visit.cursors);
          });
    }
    return result();
  }

 private:
  // `ask` runs on workers and `use` on this thread, in order. The first failure cancels the other requests.
  template <class Task, class Ask, class Use>
  void in_parallel(const std::vector<Task>& tasks, const std::stop_token& stop, Ask ask, Use use) {
    std::stop_source own;
    const std::stop_callback forward(stop, [&] { own.request_stop(); });
    std::size_t next = 0;
    OrderedJobs<std::vector<Item>> jobs(std::min<std::size_t>(store_.concurrency(), tasks.size()),
                                        [&](const std::vector<Item>& items) { use(tasks[next++], items); });
    try {
      for (const Task& task : tasks) jobs.submit([&] { return ask(task, own.get_token()); });
      jobs.finish();
    } catch (...) {
      own.request_stop();
      throw;
    }
  }

  // Goes straight to where each pattern's wildcards begin. A named file is asked for by itself, unless several are in
  // one folder: then one listing costs less.
  void find_starts(const std::stop_token& stop) {
    std::map<std::string, Cursors> by_folder;
    for (std::size_t i = 0; i < patterns_.size(); ++i) {
      const std::string before = patterns_[i].substr(0, patterns_[i].find_first_of("*?"));
      by_folder[plain_text(parent_path(before))].emplace(i, std::ranges::count(before, '/'));
    }
    struct Start {
      std::string path;
      Cursors cursors;
      bool is_file;
    };
    std::vector<Start> starts;
    for (auto& [folder, cursors] : by_folder) {
      const std::string& first = patterns_[cursors.begin()->first];
      const bool is_file = cursors.size() == 1 && !has_wildcard(first);
      starts.push_back({is_file ? plain_text(first) : folder, std::move(cursors), is_file});
    }
    const auto find = [&](const Start& start, const std::stop_token& own) {
      const auto item = store_.find(start.path, own);
      return item ? std::vector{*item} : std::vector<Item>{};
    };
    in_parallel(starts, stop, find, [&](const Start& start, const std::vector<Item>& found) {
      if (start.is_file && !found.empty()) return consider(found[0], start.cursors);
      if (!found.empty() && found[0].is_folder) return enter(found[0], start.cursors);
      if (!start.is_file) absent_folders_.push_back(start.path);
    });
  }

  void enter(const Item& folder, const Cursors& cursors) {
    const auto depth = folder.path.empty() ? 0 : std::ranges::count(folder.path, '/') + 1;
    const auto [place, is_new] = waiting_[depth].try_emplace(folder.path, Visit{folder});
    if (is_new) limits().folders.check(++folders_, "the number of folders to look through");
    for (auto [pattern, name] : cursors) {
      place->second.cursors.emplace(pattern, name);
      while (names_[pattern][name].any_depth() && name + 1 < names_[pattern].size()) {  // It may stand for no folder.
        place->second.cursors.emplace(pattern, ++name);
      }
    }
  }

  void consider(const Item& item, const Cursors& cursors) {
    const std::string folded = fold_case(file_name(item.path));
    Cursors below;
    bool fits = false;
    for (const auto& [pattern, name] : cursors) {
      const NamePattern& wanted = names_[pattern][name];
      const bool is_last = name + 1 == names_[pattern].size();
      if (!wanted.matches(folded)) continue;
      fits |= is_last;
      if (!item.is_folder) {
        if (is_last) take(item, pattern);
      } else if (wanted.any_depth()) {
        if (!item.is_link) below.emplace(pattern, name);
      } else if (!is_last) {
        below.emplace(pattern, name + 1);
      } else if (matching_folder_.empty()) {
        matching_folder_ = item.path;
      }
    }
    if (!below.empty()) enter(item, below);
    if (!fits) others_.note(item.path);
  }

  void take(const Item& file, std::size_t pattern) {
    if (!settings_take(patterns_[pattern], file.path, settings_)) {
      const std::string_view name = file_name(file.path);
      // Lock files and hidden files are not worth a notice.
      const bool is_unnoticed =
          name.starts_with("~$") || name.starts_with('.') || name == "Thumbs.db" || name == "desktop.ini";
      if (!is_unnoticed && !settings_.excludes(file.path)) other_formats_.insert(file.path);
      return passed_over_.note(file.path);
    }
    matched_[pattern] = true;
    // By ID, so that a file that moves between two listings is not taken twice.
    const auto [place, is_new] = files_.try_emplace(file.id, MatchedFile{file, pattern});
    if (!is_new && pattern < place->second.pattern) place->second = {file, pattern};
    if (!is_new) return;
    limits().files.check(std::ssize(files_), "the number of matching files");
    // A file past its own limit is never fetched, and is reported by name.
    if (file.size <= limits().file_bytes.value) bytes_ += file.size;
    limits().total_bytes.check(bytes_, "the size of the matching files together");
  }

  Matches result() {
    Matches matches;
    for (auto& [id, file] : files_) matches.files.push_back(std::move(file));
    std::ranges::sort(matches.files, [](const auto& a, const auto& b) { return path_less(a.item.path, b.item.path); });
    for (std::size_t i = 0; i < matched_.size(); ++i) {
      if (!matched_[i]) matches.unmatched.push_back(i);
    }
    if (matches.files.empty()) matches.findings.push_back(no_files());
    if (!matches.files.empty() && !other_formats_.empty()) {
      const auto count = std::ssize(other_formats_);
      matches.notices.push_back(make_notice(
          "files_passed_over",
          fmt::format("passed over {} that format does not take: {}.", count_of(count, "file"),
                      list_quoted({other_formats_.begin(), other_formats_.end()}, 5)),
          "To read archives, set unpack: true. To stop this notice, list the files in exclude.", {}, count));
    }
    return matches;
  }

  Finding no_files() const {
    std::vector<std::string> shown;
    shown.reserve(patterns_.size());
    for (const std::string& pattern : patterns_) shown.push_back(plain_text(pattern));
    const auto error = [&](const std::string& found, std::string remedy) {
      return make_error("no_files", fmt::format("no file matches {}{}.", list_quoted(shown, 3), found),
                        std::move(remedy));
    };
    if (!passed_over_.first.empty()) {
      return error(fmt::format(", apart from {}, left out by format or exclude", passed_over_.list()),
                   "Change those settings, or name the file without a wildcard.");
    }
    if (!matching_folder_.empty()) {
      return error(fmt::format(": {} is a folder", in_quotes(matching_folder_)),
                   fmt::format("For the files in it, give {}.", in_quotes(matching_folder_ + "/*")));
    }
    const char* remedy = std::ranges::any_of(shown, [](const std::string& path) { return path.contains('\\'); })
                             ? "Write the path with forward slashes."
                             : "Check the path. `*` and `?` stay within one name, and `**` goes to any depth.";
    if (!others_.first.empty()) return error(fmt::format("; found instead: {}", others_.list()), remedy);
    if (absent_folders_.empty()) return error("", remedy);
    return error(fmt::format(": there is no folder {}", in_quotes(absent_folders_[0])),
                 "Check the folder's name. A datasource's path starts inside its connection's root folder or library, "
                 "so it leaves out a name such as Shared Documents.");
  }

  // The first few paths of a kind, whatever order the store lists them in.
  struct Examples {
    std::set<std::string> first;
    bool more = false;

    void note(const std::string& path) {
      first.insert(path);
      if (first.size() <= 5) return;
      first.erase(std::prev(first.end()));
      more = true;
    }
    std::string list() const { return list_quoted({first.begin(), first.end()}) + (more ? ", among others" : ""); }
  };

  FileStore& store_;
  const std::vector<std::string>& patterns_;
  const ReadSettings& settings_;
  std::vector<std::vector<NamePattern>> names_;
  std::map<std::ptrdiff_t, std::map<std::string, Visit>> waiting_;  // By depth, then by path.
  std::unordered_map<std::string, MatchedFile> files_;
  std::vector<bool> matched_;
  std::int64_t folders_ = 0;
  std::int64_t bytes_ = 0;
  std::set<std::string> other_formats_;

  // For the error when nothing matches.
  Examples passed_over_;
  Examples others_;
  std::string matching_folder_;
  std::vector<std::string> absent_folders_;
};

}  // namespace

Matches match_files(FileStore& store, const std::vector<std::string>& patterns, const ReadSettings& settings,
                    const std::stop_token& stop) {
  return Walk(store, patterns, settings).run(stop);
}

bool pattern_takes(std::string_view pattern, std::string_view path, const ReadSettings& settings) {
  // At the end, `**` stands for what is in a folder, and not for a file in the folder's place.
  const std::string whole = fmt::format("{}{}", pattern, file_name(pattern) == "**" ? "/*" : "");
  return glob_match(whole, path) && settings_take(pattern, path, settings);
}

}  // namespace sheaf
