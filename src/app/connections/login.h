// A user's sign-in to a SharePoint connection with `auth: user`. Nothing is kept between the two halves of a sign-in,
// so any process with the same home folder can complete it.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "app/context.h"
#include "base/calendar.h"

namespace sheaf {

struct BrowserLogin {
  std::string address;  // For the user's browser.
  std::string state;    // The redirect brings it back.
};

// The application must list `redirect_uri` among its public client's addresses.
BrowserLogin begin_login(const Context& context, const std::string& connection, const std::string& redirect_uri);

// `query` is that of the request to `redirect_uri`, still encoded. Only the actor who began can complete. Saves the
// sign-in, and gives the connection's name.
std::string complete_login(const Context& context, std::string_view query, const std::stop_token& stop);

struct DeviceLogin {
  std::string page;  // Where the user enters `user_code`, on any device.
  std::string user_code;
  std::string ticket;
};

DeviceLogin begin_device_login(const Context& context, const std::string& connection, const std::stop_token& stop);

// Waits for the user, then does as complete_login().
std::string complete_device_login(const Context& context, const std::string& ticket, const std::stop_token& stop);

inline constexpr Micros kLoginLifetime = 15 * kMinute;

}  // namespace sheaf
