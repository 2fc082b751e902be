// What the proof of totals works on: a list of entries, in which each proved total replaces the lines that it adds up.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "table/totals/proof.h"

namespace sheaf {

// The figures of some lines at one place.
struct Amount {
  double sum = 0;
  double size = 0;  // The sum of their magnitudes.
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  std::uint32_t figures = 0;
  std::uint32_t nonzero = 0;
  bool subtracts = false;

  void add(double value);
  void add(const Amount& other, int sign);
  bool has_one_sign() const { return low >= 0 || high <= 0; }
};

// What some data lines add up to.
struct Sums {
  std::vector<Amount> amounts;  // By slot.
  std::uint32_t lines = 0;
  std::uint32_t fewest_texts = std::numeric_limits<std::uint32_t>::max();

  void add(const FigureLine& line);
  void add(const Sums& other, int sign = 1);
  Amount at(std::uint32_t slot) const { return slot < amounts.size() ? amounts[slot] : Amount(); }
};

// One line, a run of data lines, or a total with its lines. Copies are cheap, so that readings can be tried.
struct Entry {
  std::shared_ptr<const FigureLine> line;  // Set for one line that is not known to be data. Its places are slots.
  std::shared_ptr<Sums> sums;              // Set for the others.
  std::uint32_t number = 0;
  std::uint32_t depth = 0;       // 1 for a total of data lines, 2 for a total of such totals.
  std::array<bool, 2> breaks{};  // Whether a gap or a heading lies before it, and after it.
  bool sparse = false;           // The line has fewer texts than one next to it.

  TotalLabel label() const { return line ? line->label : TotalLabel::none; }
  bool claims_total() const { return label() >= TotalLabel::result; }
  void add_to(Sums& total, int sign = 1) const;
};

// Whether a total's lines could naturally start or end between these neighbours.
bool is_boundary(const Entry& before, const Entry& after);

// Turns the list upside down, so that totals above their lines are found like those below.
void turn_over(std::vector<Entry>& entries);

// What all the figures at one place show.
struct PlaceFacts {
  std::uint32_t place = 0;
  double unit = 1;              // Of the finest digit that is shown.
  std::int64_t millionths = 0;  // The greatest common divisor. Round figures agree by chance more often.

  // Of the lines without a label of a total: how many have a figure here, and the greatest magnitude.
  std::uint32_t plain_figures = 0;
  double largest_plain = 0;

  void note(const Figure& figure);
  double step() const { return static_cast<double>(millionths) / 1e6; }
};

// How a labelled line compares with the lines without a label, where those are enough to tell.
enum class Size { unknown, ordinary, outsized };
Size size_of(const FigureLine& line, std::span<const PlaceFacts> places);

}  // namespace sheaf
