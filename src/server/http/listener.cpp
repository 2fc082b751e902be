#include "server/http/listener.h"

#define CPPHTTPLIB_LISTEN_BACKLOG 1024
#include <httplib.h>

#include "server/http/client_socket.h"

namespace sheaf::server {
namespace {

constexpr std::chrono::seconds kIdleConnection{5};

class LibraryStream final : public httplib::Stream {
 public:
  explicit LibraryStream(ClientSocket& socket) : socket_(socket) {}

  // Reading and writing do their own waiting.
  bool is_readable() const override { return false; }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  ssize_t read(char* into, std::size_t size) override { return socket_.read(into, size); }
  ssize_t write(const char* bytes, std::size_t size) override { return socket_.write(bytes, size); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    httplib::detail::get_remote_ip_and_port(socket(), ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    httplib::detail::get_local_ip_and_port(socket(), ip, port);
  }
  socket_t socket() const override { return socket_.descriptor(); }
  time_t duration() const override { return 0; }

 private:
  ClientSocket& socket_;
};

// The library's pool can leave a connection waiting behind others that are merely open.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  explicit ThreadPerConnection(int most) : most_(static_cast<std::size_t>(most)) {}

  bool enqueue(std::function<void()> serve) override {
    threads_.remove_if([](const Entry& entry) { return entry.done.load(); });
    if (threads_.size() >= most_) return false;
    Entry& entry = threads_.emplace_back();
    try {
      entry.thread = std::jthread([&entry, serve = std::move(serve)] {
        serve();
        entry.done = true;
      });
    } catch (const std::system_error&) {
      threads_.pop_back();
      return false;
    }
    return true;
  }

  void shutdown() override { threads_.clear(); }

 private:
  struct Entry {
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  std::size_t most_;
  std::list<Entry> threads_;
};

// The library would parse a form of several parts, and cut any reply to a range. Neither is wanted.
void keep_plain(httplib::Request& request) {
  request.ranges.clear();
  if (request.is_multipart_form_data()) {
    request.headers.erase("Content-Type");
    request.set_header("Content-Type", "multipart");
  }
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) {
    request.set_header("Content-Length", "0");
  }
}

bool has_body(const httplib::Request& request) {
  return request.get_header_value_u64("Content-Length") > 0 || request.has_header("Transfer-Encoding");
}

bool read_whole_body(const httplib::ContentReader& reader, const std::function<void(std::string_view)>& take) {
  return reader([&](const char* bytes, std::size_t size) {
    take({bytes, size});
    return true;
  });
}

void send_reply(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  response.set_header("Accept-Ranges", "none");
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (!reply.more) {
    if (!reply.type.empty()) response.set_content(std::move(reply.body), reply.type);
    return;
  }
  const std::string type = reply.type;
  response.set_chunked_content_provider(type, [reply = std::move(reply)](std::size_t, httplib::DataSink& sink) mutable {
    try {
      for (std::optional<std::string> piece = std::move(reply.body); piece; piece = reply.more()) {
        if (!piece->empty() && !sink.write(piece->data(), piece->size())) return false;
      }
    } catch (const std::exception&) {
      return false;
    }
    sink.done();
    return true;
  });
}

}  // namespace

class Listener::Engine final : public httplib::Server {
 public:
  explicit Engine(const ListenOptions& options) : patience_(options.patience) {
    if (!options.certificate_file.empty()) tls_ = load_certificate(options.certificate_file, options.key_file);
    new_task_queue = [most = options.most_connections] { return new ThreadPerConnection(most); };
    set_tcp_nodelay(true);
    set_payload_max_length(std::numeric_limits<std::int64_t>::max());  // Whoever reads a body bounds it.
    // The library's default, SO_REUSEPORT, would let a second server share the port unnoticed.
    set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    errno = 0;
    port_ = options.port == 0                          ? bind_to_any_port(options.host)
            : bind_to_port(options.host, options.port) ? options.port
                                                       : -1;
    if (port_ < 0) throw AddressError(errno == 0 ? "no such host" : std::generic_category().message(errno));
  }

  int port() const { return port_; }

  void run(const Answerers& answerers, const std::stop_token& stop_token) {
    stop_ = stop_token;
    route_all(answerers);
    const std::stop_callback on_stop(stop_token, [this] { ::shutdown(svr_sock_, SHUT_RDWR); });
    listen_after_bind();
  }

 private:
  void route_all(const Answerers& answerers) {
    const HandlerWithContentReader with_body = [&](const auto& request, auto& response, const auto& reader) {
      answer(answerers, request, response, &reader);
    };
    const std::string any_path = R"([\s\S]*)";
    Post(any_path, with_body).Put(any_path, with_body).Patch(any_path, with_body);
    set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
      if (request.method == "POST" || request.method == "PUT" || request.method == "PATCH") {
        return HandlerResponse::Unhandled;
      }
      answer(answerers, request, response, nullptr);
      return HandlerResponse::Handled;
    });
    set_error_handler([&](const httplib::Request&, httplib::Response& response) {
      current->wind_down();  // The library announces as much.
      if (response.body.empty()) send_reply(answerers.refuse(response.status), response);
    });
  }

  static void answer(const Answerers& answerers, const httplib::Request& request, httplib::Response& response,
                     const httplib::ContentReader* reader) {
    const std::size_t mark = request.target.find('?');
    bool unread = has_body(request);
    send_reply(answerers.answer({.method = request.method,
                                 .path = request.target.substr(0, mark),
                                 .query = mark == std::string::npos ? "" : request.target.substr(mark + 1),
                                 .client = request.remote_addr,
                                 .header = [&](const std::string& name) { return request.get_header_value(name); },
                                 .read_body =
                                     [&](const auto& take) {
                                       if (unread && reader != nullptr) unread = !read_whole_body(*reader, take);
                                       return !unread;
                                     },
                                 .departure = [] { return current->departure(); }}),
               response);
    if (!unread) return;
    current->wind_down();
    if (response.status < 400) response.set_header("Connection", "close");
  }

  bool process_and_close_socket(socket_t descriptor) override {
    ClientSocket socket(descriptor, tls_, patience_, stop_);
    current = &socket;
    LibraryStream stream(socket);
    std::string address;
    int port = 0;
    stream.get_remote_ip_and_port(address, port);
    bool closed = false;
    while (!closed && !socket.is_winding_down() && socket.await_request(kIdleConnection)) {
      if (!process_request(stream, address, port, "", 0, false, closed, keep_plain)) break;
    }
    current = nullptr;
    return true;
  }

  static inline thread_local ClientSocket* current = nullptr;  // The connection that this thread serves.

  std::chrono::seconds patience_;
  TlsContext tls_;
  int port_ = 0;
  std::stop_token stop_;
};

Listener::Listener(const ListenOptions& options) : engine_(std::make_unique<Engine>(options)) {}

Listener::~Listener() = default;

int Listener::port() const { return engine_->port(); }

void Listener::run(const Answerers& answerers, const std::stop_token& stop) { engine_->run(answerers, stop); }

}  // namespace sheaf::server
