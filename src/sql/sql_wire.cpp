#include "sql/sql_wire.h"

#include <sys/socket.h>

#include <array>
#include <bit>
#include <cerrno>
#include <span>

namespace sheaf {
namespace {

// The size of the body, shifted left by one byte to make room for the kind.
using MessageHead = std::array<char, sizeof(std::uint64_t)>;

void send_whole(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) bytes.remove_prefix(count);
  }
}

bool receive_whole(int socket, std::span<char> into, const std::function<void()>& before_read) {
  while (!into.empty()) {
    before_read();
    const ssize_t count = ::recv(socket, into.data(), into.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) into = into.subspan(count);
  }
  return true;
}

}  // namespace

void send_sql_message(int socket, SqlMessage::Kind kind, std::string_view body) {
  const auto head = std::bit_cast<MessageHead>(std::uint64_t{body.size()} << 8 | static_cast<std::uint8_t>(kind));
  send_whole(socket, {head.data(), head.size()});
  send_whole(socket, body);
}

std::optional<SqlMessage> receive_sql_message(int socket, const std::function<void()>& before_read) {
  MessageHead head{};
  if (!receive_whole(socket, head, before_read)) return std::nullopt;
  const auto number = std::bit_cast<std::uint64_t>(head);
  SqlMessage message{static_cast<SqlMessage::Kind>(number & 0xff), std::string(number >> 8, '\0')};
  if (!receive_whole(socket, message.body, before_read)) return std::nullopt;
  return message;
}

}  // namespace sheaf
