#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cells/number_format.h"
#include "formats/containers/index_budget.h"
#include "formats/containers/xml.h"

namespace sheaf {

struct OdsCellStyle {
  NumberFormat format;
  CellLook look;
};

// The little that an ods file's styles say about its data: which sheets are hidden, how numbers and dates are shown,
// and which cells are bold or indented.
class OdsStyles {
 public:
  // Take the start tags and the text within the lists of styles, in order. A later style replaces one of the same name.
  void add(std::string_view element, const XmlAttributes& attributes);
  void add_text(std::string_view piece);

  OdsCellStyle cell_style(std::string_view name) const;
  bool hides(std::string_view table_style) const;

 private:
  struct CellStyle {
    std::string data_style;
    std::string parent;
    std::optional<bool> bold;
    std::optional<std::uint8_t> indent;
    mutable std::optional<OdsCellStyle> resolved;  // With what it inherits. Cells come after all the styles.
  };
  template <class Value>
  using ByName = std::map<std::string, Value, std::less<>>;

  void add_style(const XmlAttributes& attributes);
  void start_data_style(std::string_view element, const XmlAttributes& attributes);
  void add_to_data_style(std::string_view element, const XmlAttributes& attributes);
  OdsCellStyle resolve(const CellStyle& own) const;

  ByName<CellStyle> cell_styles_;
  ByName<NumberFormat> data_styles_;
  ByName<bool> hidden_;
  CellStyle* open_cell_style_ = nullptr;
  NumberFormat* open_data_style_ = nullptr;
  bool open_style_is_percent_ = false;
  bool* open_table_style_ = nullptr;
  IndexBudget budget_;
};

}  // namespace sheaf
