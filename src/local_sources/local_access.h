// Uploads and flows read what Sheaf itself stores, so in place of a connection they get this.
#pragma once

#include "store/home.h"
#include "store/input_rights.h"
#include "store/upload_draft.h"

namespace sheaf {

struct LocalAccess {
  Home& home;
  const Datasource& datasource;
  const InputRights& rights;
  const UploadDraft* draft = nullptr;  // In a preview, it stands for the last file that was sent.
};

}  // namespace sheaf
