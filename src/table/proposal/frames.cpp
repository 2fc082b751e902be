#include "table/proposal/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "table/layout/frame.h"
#include "table/proposal/vocabulary.h"

namespace sheaf::proposal {
namespace {

constexpr std::size_t kMostHeaderRows = 6;
constexpr std::size_t kMostTables = 6;

// Judges rows against the values below them.
class RowJudge {
 public:
  RowJudge(const Grid& grid, std::size_t from) : grid_(grid), usual_(grid.width()), has_years_(grid.width()) {
    constexpr std::size_t kRowsJudged = 40;
    for (std::size_t column = 0; column < grid.width(); ++column) {
      int numbers = 0, years = 0, dates = 0, words = 0;
      for (std::size_t row = from; row < std::min(grid.height(), from + kRowsJudged); ++row) {
        const GridCell& cell = grid.at(row, column);
        if (grid.filled(row) == 1 && grid.width() > 1) continue;
        numbers += cell.sort == Sort::number ? 1 : 0;
        years += cell.is_year() ? 1 : 0;
        dates += cell.sort == Sort::date ? 1 : 0;
        words += cell.sort == Sort::word ? 1 : 0;
      }
      // The rest of a tall header is among those rows.
      if (numbers > 0 && numbers + 1 >= words && numbers >= dates) usual_[column] = Sort::number;
      if (dates > numbers && dates >= words) usual_[column] = Sort::date;
      has_years_[column] = 2 * years > numbers;
    }
  }

  // Positive for a row of names over values, negative for one of values, 0 where the columns hold text.
  int lead_of_names(std::size_t row) const {
    int lead = 0;
    std::size_t years = 0;
    for (std::size_t column = 0; column < grid_.width(); ++column) years += grid_.at(row, column).is_year() ? 1 : 0;
    for (std::size_t column = 0; column < grid_.width(); ++column) {
      const GridCell& cell = grid_.at(row, column);
      if (usual_[column] == Sort::blank || cell.sort <= Sort::mark) continue;
      const bool is_name = cell.is_year() && !has_years_[column] && (years > 1 || grid_.filled(row) <= 2);
      lead += cell.sort == usual_[column] && !is_name ? -1 : 1;
    }
    return lead;
  }

 private:
  const Grid& grid_;
  std::vector<Sort> usual_;
  std::vector<bool> has_years_;
};

// Numbers in even steps, such as 1, 2, 3 or 0%, 25%, 50%, are names.
bool has_numbered_columns(const Grid& grid, std::size_t row) {
  std::vector<double> numbers;
  for (std::size_t column = 1; column < grid.width(); ++column) {
    if (grid.at(row, column).sort == Sort::number) numbers.push_back(grid.at(row, column).number);
  }
  if (numbers.size() < 3 || numbers[0] == numbers[1] || grid.at(row, 0).sort == Sort::number) return false;
  std::size_t even = 0;
  for (std::size_t index = 2; index < numbers.size(); ++index) {
    const double step = numbers[index] - numbers[index - 1];
    if (step * (numbers[1] - numbers[0]) <= 0) return false;
    even += std::abs(step - (numbers[index - 1] - numbers[index - 2])) < 1e-9 ? 1 : 0;
  }
  return 2 * even >= numbers.size() - 2;
}

// Whether the row is like "Period: | March".
bool is_labelled_value(const Grid& grid, std::size_t row) {
  std::size_t labels = 0;
  for (std::size_t column = 0; column < grid.width(); ++column)
    labels += grid.at(row, column).text.ends_with(':') ? 1 : 0;
  const bool is_all_labels = labels == grid.filled(row) && labels > 1;
  return grid.first_cell(row).text.ends_with(':') && !is_all_labels && grid.filled(row) <= 2 * labels;
}

bool same_texts(const Grid& grid, std::size_t one, std::size_t other) {
  for (std::size_t column = 0; column < grid.width(); ++column) {
    if (grid.at(one, column).text != grid.at(other, column).text) return false;
  }
  return true;
}

class FrameFinder {
 public:
  FrameFinder(const Grid& grid, const SheetSettings& settings, const Json& given)
      : grid_(grid), settings_(settings), given_(given) {}

  std::vector<Frame> find() {
    std::vector<Frame> frames;
    for (std::size_t from = 0; from < grid_.height() && frames.size() < kMostTables;) {
      Frame frame{.title = from};
      if (!place_header(frame)) break;
      from = find_end(frame);
      if (frame.end > frame.body || frames.empty()) frames.push_back(std::move(frame));
      if (is_bound()) break;
    }
    if (frames.empty()) return {};
    weigh(frames);
    add_other_readings(frames);
    for (Frame& frame : frames) {
      write_header(frame);
      write_end(frame);
    }
    std::ranges::stable_sort(frames, std::greater(), &Frame::weight);
    return frames;
  }

 private:
  bool is_bound() const {
    return !settings_.layout.header_at.empty() ||
           (given_.contains("header") && settings_.header != HeaderRule::automatic);
  }

  std::size_t usual_width(std::size_t from) const {
    std::vector<std::size_t> widths;
    for (std::size_t row = from; row < std::min(grid_.height(), from + 60); ++row) {
      if (grid_.filled(row) > 1 && !is_labelled_value(grid_, row)) widths.push_back(grid_.filled(row));
    }
    if (widths.empty()) return 1;
    std::ranges::sort(widths);
    return widths[widths.size() * 2 / 3];
  }

  // A few short rows with a gap under them, such as "Prepared by | Ann".
  bool is_preamble(std::size_t row, std::size_t width) const {
    for (std::size_t next = row + 1; next < std::min(grid_.height(), row + 8); ++next) {
      if (grid_.filled(next - 1) > 2 || width <= 2) return false;
      if (grid_.follows_gap(next)) return true;
    }
    return false;
  }

  bool place_header(Frame& frame) const {
    if (is_bound()) return place_as_given(frame);
    const std::size_t width = usual_width(frame.title);
    std::size_t anchor = frame.title;
    while (anchor < grid_.height() &&
           (2 * grid_.filled(anchor) < width || grid_.filled(anchor) < std::min<std::size_t>(width, 2) ||
            is_labelled_value(grid_, anchor) || is_preamble(anchor, width))) {
      ++anchor;
    }
    if (anchor == grid_.height()) return false;
    const RowJudge judge(grid_, anchor + 1);
    const bool is_data = judge.lead_of_names(anchor) < 0 && !has_numbered_columns(grid_, anchor);
    frame.header = frame.body = anchor;
    if (is_data) {
      // Headings may stand between a narrow header and the first figures.
      std::size_t above = anchor;
      while (above > frame.title && grid_.filled(above - 1) == 1 && grid_.first_column(above - 1) == 0) --above;
      if (above == frame.title || is_labelled_value(grid_, above - 1)) return true;
      frame.header = above - 1;
      if (judge.lead_of_names(frame.header) < 0) {
        frame.header = anchor;
        return true;
      }
    }
    frame.body = frame.header + 1;
    while (frame.header > frame.title && heads_groups(frame.header - 1, frame)) --frame.header;
    extend_down(frame, judge);
    return true;
  }

  bool place_as_given(Frame& frame) const {
    if (settings_.header == HeaderRule::none) return true;
    HeaderPlace place(settings_, grid_.sheet().window());
    while (frame.header < grid_.height() && place.zone_of(grid_.row(frame.header)) == HeaderPlace::Zone::above)
      ++frame.header;
    if (frame.header == grid_.height()) return false;
    frame.body = frame.header + 1;
    extend_down(frame, RowJudge(grid_, frame.body));
    return true;
  }

  std::uint32_t height_to(const Frame& frame, std::size_t last) const {
    return grid_.row(last).number - grid_.row(frame.header).number + 1;
  }

  // Whether the row just above the header is part of it, and no title.
  bool heads_groups(std::size_t row, const Frame& frame) const {
    if (grid_.follows_gap(row + 1) || is_labelled_value(grid_, row) || frame.body - row > kMostHeaderRows) return false;
    const std::size_t first = grid_.first_column(row);
    if (grid_.filled(row) == 1) return first > 0 && (first >= grid_.first_column(row + 1) || grid_.at(row + 1, first));
    if (first > 0 || grid_.filled(row) > 2) return true;
    std::set<std::string> names;
    for (std::size_t column = 0; column < grid_.width(); ++column) {
      if (!grid_.at(row + 1, column) || !names.insert(grid_.at(row + 1, column).text).second) return true;
    }
    return false;
  }

  void extend_down(Frame& frame, const RowJudge& judge) const {
    const auto continues = [&](std::size_t row) {
      if (given_.contains("header_rows")) return height_to(frame, row) <= settings_.layout.header_rows;
      return height_to(frame, row) <= kMostHeaderRows && row + 1 < grid_.height() &&
             continues_header(row, frame, judge);
    };
    while (frame.body < grid_.height() && continues(frame.body)) ++frame.body;
  }

  bool continues_header(std::size_t row, const Frame& frame, const RowJudge& judge) const {
    const std::size_t first = grid_.first_column(row);
    if (grid_.filled(row) == 1 && (first == 0 || has_banner_below(row))) return false;
    std::size_t fills_blanks = 0;
    for (std::size_t column = 0; column < grid_.width(); ++column) {
      bool named = false;
      for (std::size_t above = frame.header; above < row; ++above) {
        if (!grid_.at(above, column)) continue;
        named = true;
        if (grid_.area_of(above, column).last_row >= grid_.row(row).number && judge.lead_of_names(row) >= 0)
          return true;
      }
      fills_blanks += column > 0 && !named && grid_.at(row, column) ? 1 : 0;
    }
    const int lead = judge.lead_of_names(row);
    if (lead < 0) return first > 0 && fills_blanks > 0 && has_numbered_columns(grid_, row);
    if (lead > 0) return first > 0 || fills_blanks > 0 || grid_.first_column(frame.header) > 0 || has_repeats(row - 1);
    return fills_blanks > 0 && (first > 0 || grid_.first_column(frame.header) > 0);
  }

  bool has_repeats(std::size_t row) const {
    for (std::size_t column = 1; column < grid_.width(); ++column) {
      if (grid_.at(row, column) && grid_.at(row, column).text == grid_.at(row, column - 1).text) return true;
    }
    return false;
  }

  // Then a lone "percent" under the header is the first of several, and a section.
  bool has_banner_below(std::size_t row) const {
    for (std::size_t below = row + 2; below < grid_.height(); ++below) {
      const bool is_like = grid_.filled(below) == 1 && grid_.first_column(below) == grid_.first_column(row);
      if (is_like && grid_.first_cell(below).sort == grid_.first_cell(row).sort) return true;
    }
    return false;
  }

  // Returns where the next table may start.
  std::size_t find_end(Frame& frame) const {
    const RowJudge judge(grid_, frame.body);
    std::size_t after_data = frame.body;
    std::size_t after_gap = 0;
    frame.end = grid_.height();
    for (std::size_t row = frame.body; row < grid_.height(); ++row) {
      if (after_gap == 0 && after_data > frame.body && grid_.follows_gap(row)) after_gap = row;
      const bool is_lone = grid_.filled(row) == 1 && grid_.width() > 1;
      if (after_data > frame.body && starts_notes(row, frame)) {
        frame.end = row;
        return grid_.height();
      }
      if (is_lone) continue;
      if (after_gap != 0 && starts_other_table(row, frame, judge)) return frame.end = after_gap;
      after_data = row + 1;
      after_gap = 0;
    }
    return grid_.height();
  }

  bool starts_notes(std::size_t row, const Frame& frame) const {
    const bool is_short = grid_.height() - row <= std::max<std::size_t>(row - frame.body, 20);
    return is_short && (grid_.filled(row) == 1 || grid_.follows_gap(row)) &&
           notes_labels().match(grid_.first_cell(row).text);
  }

  bool starts_other_table(std::size_t row, const Frame& frame, const RowJudge& judge) const {
    for (std::size_t header = frame.header; header < frame.body; ++header) {
      if (same_texts(grid_, header, row)) return false;
    }
    if (row + 1 == grid_.height() || judge.lead_of_names(row) < 0) return false;
    const RowJudge below(grid_, row + 1);
    const int lead = below.lead_of_names(row);
    return lead > 0 && (judge.lead_of_names(row) > 0 || below.lead_of_names(row + 1) < 0) &&
           3 * grid_.filled(row) >= 2 * grid_.filled(row + 1);
  }

  // Of several tables, each is proposed before a second layout of any, and the larger ones first.
  static void weigh(std::vector<Frame>& frames) {
    double largest = 1;
    for (const Frame& frame : frames) largest = std::max(largest, static_cast<double>(frame.end - frame.body));
    for (Frame& frame : frames)
      frame.weight = frames.size() == 1 || static_cast<double>(frame.end - frame.body) * 4 >= largest ? 1 : 0.9;
  }

  void add_other_readings(std::vector<Frame>& frames) const {
    const Frame first = frames[0];
    if (first.end < grid_.height()) {
      frames.push_back({first.title, first.header, first.body, grid_.height(), Json::object(),
                        frames.size() > 1 ? 0.75 : 0.4, true});
    }
    if (is_bound() || first.body + 1 >= first.end) return;
    if (first.header == first.body) {
      // Numbers can be names.
      const bool has_corner = grid_.at(first.header, 0).sort != Sort::number;
      frames.push_back({first.title, first.header, first.body + 1, first.end, Json::object(), has_corner ? 0.85 : 0.3});
    } else if (first.body > first.header + 1 && !given_.contains("header_rows")) {
      frames.push_back({first.title, first.header, first.header + 1, first.end, Json::object(), 0.45});
    }
  }

  // A label holds when rows are added above it. One that names a period would not hold for long.
  void write_header(Frame& frame) const {
    const std::uint32_t top = grid_.sheet().window().first_row;
    const std::uint32_t number = grid_.row(frame.header).number;
    if (frame.body > frame.header + 1) frame.settings["header_rows"] = height_to(frame, frame.body - 1);
    if (is_bound()) return;
    if (frame.header == frame.body) {
      frame.settings["header"] = "none";
      if (frame.header > 0) frame.settings["range"] = rows_from(number, CellRange::kOpen);
      return;
    }
    for (std::size_t column = 0; column < grid_.width(); ++column) {
      const GridCell& cell = grid_.at(frame.header, column);
      if (cell.sort != Sort::word || cell.text.size() > 80 || cell.text.contains('*') ||
          period_of(cell.text) != Period::none)
        continue;
      if (is_above(cell.text, frame.header)) continue;
      frame.settings["header_at"] = cell.text;
      return;
    }
    frame.settings["header"] = std::to_string(number - top + 1);
  }

  bool is_above(const std::string& text, std::size_t end) const {
    const Labels label(text);
    for (std::size_t row = 0; row < end; ++row) {
      if (label.match_any(grid_.row(row))) return true;
    }
    return false;
  }

  void write_end(Frame& frame) const {
    if (frame.end == grid_.height() || settings_.layout.ends_table()) return;
    std::string label = grid_.first_cell(frame.end).text;
    // What follows "Source:" changes, and so does the end of a long sentence.
    if (const std::size_t cut = std::min(label.find(':'), label.find(' ', 30)); cut < label.size() - 1) {
      label.replace(cut + 1, std::string::npos, "*");
    }
    const Labels pattern(label);
    bool is_unique = grid_.first_cell(frame.end).sort == Sort::word;
    bool has_gaps = false;
    for (std::size_t row = frame.body; row < frame.end; ++row) {
      is_unique = is_unique && !pattern.match(grid_.first_cell(row).text);
      has_gaps = has_gaps || (row > frame.body && grid_.follows_gap(row));
    }
    if (is_unique) {
      frame.settings["stop_at"] = label;
    } else if (!has_gaps && grid_.follows_gap(frame.end)) {
      frame.settings["stop_at_gap"] = true;
    } else {
      const std::uint32_t top =
          frame.header == frame.body ? grid_.row(frame.body).number : grid_.sheet().window().first_row;
      frame.settings["range"] = rows_from(top, grid_.row(frame.end).number - 1);
    }
  }

  std::string rows_from(std::uint32_t first, std::uint32_t last) const {
    CellRange range = grid_.sheet().window();
    range.first_row = first;
    range.last_row = std::min(range.last_row, last);
    return range_setting(range);
  }

  const Grid& grid_;
  const SheetSettings& settings_;
  const Json& given_;
};

// Whether these columns start with labels under a name, and hold something beside them.
bool is_table_of_its_own(const Grid& grid, std::size_t first, std::size_t end) {
  std::size_t labels = 0;
  std::size_t others = 0;
  for (std::size_t row = 0; row < grid.height(); ++row) {
    const Sort sort = grid.at(row, first).sort;
    labels += sort == Sort::word || sort == Sort::date ? 1 : 0;
    others += sort == Sort::number ? 1 : 0;
  }
  return end - first > 1 && labels > 2 && labels > others;
}

std::size_t last_row_in(const Grid& grid, std::size_t first, std::size_t end) {
  std::size_t last = 0;
  for (std::size_t row = 0; row < grid.height(); ++row) {
    for (std::size_t column = first; column < end; ++column) last = grid.at(row, column) ? row : last;
  }
  return last;
}

bool has_numbers(const Grid& grid, std::size_t first, std::size_t end) {
  const std::size_t row = last_row_in(grid, first, end);
  for (std::size_t column = first; column < end; ++column) {
    if (grid.at(row, column).sort == Sort::number) return true;
  }
  return false;
}

}  // namespace

std::string range_setting(const CellRange& range) {
  constexpr std::uint32_t kLastColumn = 16'383;
  const bool has_end = range.last_row != CellRange::kOpen;
  if (has_end && range.first_column == 0 && range.last_column == CellRange::kOpen) {
    return fmt::format("{}:{}", range.first_row, range.last_row);
  }
  return fmt::format("{}{}:{}{}", column_letters(range.first_column),
                     range.first_row == 1 && !has_end ? "" : std::to_string(range.first_row),
                     column_letters(std::min(range.last_column, kLastColumn)),
                     has_end ? std::to_string(range.last_row) : "");
}

std::vector<Frame> find_frames(const Grid& grid, const SheetSettings& settings, const Json& given) {
  return FrameFinder(grid, settings, given).find();
}

std::vector<std::string> side_by_side(const Grid& grid) {
  std::vector<std::size_t> starts = {0};
  for (std::size_t column = 2; column < grid.width(); ++column) {
    if (grid.position(column) == grid.position(column - 1) + 1) continue;
    std::size_t end = column + 1;
    while (end < grid.width() && grid.position(end) == grid.position(end - 1) + 1) ++end;
    if (column - starts.back() < 2 || !is_table_of_its_own(grid, column, end)) continue;
    const bool ends_apart = last_row_in(grid, starts.back(), column) != last_row_in(grid, column, end);
    if (ends_apart || (has_numbers(grid, starts.back(), column) && has_numbers(grid, column, end)))
      starts.push_back(column);
  }
  if (starts.size() == 1 || starts.size() > kMostTables) return {};
  std::vector<std::string> ranges;
  starts.push_back(grid.width());
  for (std::size_t index = 0; index + 1 < starts.size(); ++index) {
    ranges.push_back(range_setting(
        {.first_column = grid.position(starts[index]), .last_column = grid.position(starts[index + 1] - 1)}));
  }
  return ranges;
}

}  // namespace sheaf::proposal
