#pragma once

#include "formats/containers/byte_stream.h"
#include "formats/containers/row_log.h"
#include "formats/ods/styles.h"

namespace sheaf {

// Parses content.xml. `styles` holds those of styles.xml, and gains the part's own.
LoggedBook read_ods_content(ByteStream& stream, OdsStyles& styles);

}  // namespace sheaf
