// The first rows of a workbook's sheets, read once and then held, so that many layouts can be tried on them quickly.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cells/workbook.h"
#include "table/part.h"
#include "table/read_settings.h"

namespace sheaf {

class SampledWorkbook final : public Workbook {
 public:
  // `whole` must outlive this. `path` is the name that the user knows the file by.
  SampledWorkbook(Workbook& whole, std::string path) : whole_(whole), path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  // Whether a sheet that has been read has more rows than are held.
  bool is_cut(std::size_t sheet) const { return held_.contains(sheet) && held_.at(sheet).is_cut; }

  const std::vector<SheetInfo>& sheets() const override { return whole_.sheets(); }
  std::vector<NamedRange> named_ranges() override { return whole_.named_ranges(); }
  std::optional<std::string> delimiter() const override { return whole_.delimiter(); }
  bool untyped() const override { return whole_.untyped(); }
  SheetNotes read(std::size_t sheet, const BlockSink& sink, const Effort& effort) override;
  SheetNotes survey(std::size_t sheet, const Effort& effort) override { return hold(sheet, effort).notes; }

 private:
  struct HeldSheet {
    std::vector<CellBlock> blocks;
    SheetNotes notes;
    bool is_cut = false;
  };

  const HeldSheet& hold(std::size_t sheet, const Effort& effort);

  Workbook& whole_;
  std::string path_;
  std::map<std::size_t, HeldSheet> held_;
};

// As read_workbook(), but with no proposal for a sheet that is refused. The totals of a sheet that is cut cannot all
// add up, and raise no doubt.
void read_sample(SampledWorkbook& sample, SheetSettings settings, PartSink& sink, const Effort& effort);

}  // namespace sheaf
