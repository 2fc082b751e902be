#pragma once

#include <memory>

#include "cells/workbook.h"
#include "formats/biff/values.h"
#include "formats/containers/shared_strings.h"
#include "formats/xlsb/records.h"

namespace sheaf {

// `recalculates`: the workbook asks to be calculated on opening.
SheetNotes read_xlsb_sheet(XlsbRecords records, const BiffStyles& styles,
                           const std::shared_ptr<const SharedStrings>& strings, bool recalculates,
                           const BlockSink& sink, const Effort& effort);

}  // namespace sheaf
