#pragma once

#include <memory>

#include "connectors/file_target.h"
#include "connectors/sftp/sftp_server.h"

namespace sheaf {

// The connection's root as the server spells it, without links.
std::string find_sftp_root(SftpServer& server, const ConnectionAccess& access, const std::stop_token& stop);

// The files under that root. Links are treated as in a local folder: none leads out of it.
std::unique_ptr<FileTarget> open_sftp_store(std::unique_ptr<SftpServer> server, std::string root, Clock& clock);

}  // namespace sheaf
