#include "table/stacking/input_relay.h"

#include <algorithm>

#include "base/error.h"
#include "table/parquet/parquet_file.h"

namespace sheaf {
namespace {

// One writer cannot keep up with more readers than this.
constexpr std::size_t kMostWorkers = 8;
// What may wait for the writer: from the input that it is at, and from all inputs together.
constexpr std::int64_t kMostBytesOfCurrent = 4 << 20;
constexpr std::int64_t kMostBytesOfAll = 24 << 20;

}  // namespace

class InputRelay::Recorder : public StackInput {
 public:
  Recorder(InputRelay& relay, std::size_t index) : relay_(relay), index_(index) {}

  void set_origin(Origin origin) override {
    record([origin = std::move(origin)](StackInput& target) mutable { target.set_origin(std::move(origin)); });
  }
  void set_member(const std::string& member) override {
    record([member](StackInput& target) { target.set_member(member); });
  }
  void begin(const std::string& sheet, const std::vector<PartColumn>& columns) override {
    record([sheet, columns](StackInput& target) { target.begin(sheet, columns); });
  }
  void write(Batch batch) override {
    const std::int64_t bytes = bytes_of(batch.columns);
    record([batch = std::move(batch)](StackInput& target) mutable { target.write(std::move(batch)); }, bytes);
  }
  void end(Part part) override {
    record([part = std::move(part)](StackInput& target) mutable { target.end(std::move(part)); });
  }
  void discard() override {
    record([](StackInput& target) { target.discard(); });
  }

 private:
  void record(std::move_only_function<void(StackInput&)> repeat, std::int64_t bytes = 0) {
    relay_.push(index_, {std::move(repeat), bytes});
  }

  InputRelay& relay_;
  std::size_t index_;
};

InputRelay::InputRelay(const StackJob& job, const Effort& effort)
    : job_(job), effort_(effort), pass_stop_on_(effort.stop, [this] { stop_.request_stop(); }) {
  if (effort.threads <= 1) return;
  const auto workers = static_cast<unsigned>(std::min({job.inputs, kMostWorkers, std::size_t{effort.threads}}));
  for (unsigned worker = 0; worker < workers; ++worker) {
    workers_.emplace_back([this, threads = effort.threads / workers] { work(threads); });
  }
}

InputRelay::~InputRelay() {
  stop_.request_stop();
  {
    const std::scoped_lock lock(mutex_);
    has_room_.notify_all();
  }
  workers_.clear();
}

void InputRelay::work(unsigned threads) {
  std::unique_lock lock(mutex_);
  while (current_ + queues_.size() < job_.inputs && !fatal_) {
    const std::size_t index = current_ + queues_.size();
    Queue& queue = queues_.emplace_back();
    lock.unlock();
    std::exception_ptr failure;
    bool ends_job = false;
    try {
      throw_if_cancelled(stop_.get_token());
      Recorder recorder(*this, index);
      job_.produce(index, recorder, {threads, stop_.get_token()});
    } catch (const Error& error) {
      failure = std::current_exception();
      ends_job = error.failure() != Failure::bad_file;
    } catch (...) {
      failure = std::current_exception();
      ends_job = true;
    }
    lock.lock();
    if (ends_job && !fatal_) fatal_ = failure;
    queue.failure = std::move(failure);
    queue.done = true;
    has_call_.notify_one();
  }
}

void InputRelay::push(std::size_t index, Call call) {
  std::unique_lock lock(mutex_);
  Queue& queue = queues_[index - current_];
  has_room_.wait(lock, [&] {
    return stop_.stop_requested() || (index == current_ ? queue.bytes < kMostBytesOfCurrent : bytes_ < kMostBytesOfAll);
  });
  throw_if_cancelled(stop_.get_token());
  queue.bytes += call.bytes;
  bytes_ += call.bytes;
  queue.calls.push_back(std::move(call));
  if (index == current_) has_call_.notify_one();
}

std::optional<InputRelay::Call> InputRelay::pop(std::size_t index) {
  std::unique_lock lock(mutex_);
  has_call_.wait(lock, [&] { return fatal_ || (!queues_.empty() && (!queues_[0].calls.empty() || queues_[0].done)); });
  if (fatal_) std::rethrow_exception(fatal_);
  has_room_.notify_all();
  Queue& queue = queues_[0];
  if (queue.calls.empty()) {
    const std::exception_ptr failure = queue.failure;
    queues_.pop_front();
    current_ = index + 1;
    if (failure) std::rethrow_exception(failure);
    return std::nullopt;
  }
  Call call = std::move(queue.calls.front());
  queue.calls.pop_front();
  queue.bytes -= call.bytes;
  bytes_ -= call.bytes;
  return call;
}

void InputRelay::deliver(std::size_t index, StackInput& target) {
  if (workers_.empty()) return job_.produce(index, target, effort_);
  while (std::optional<Call> call = pop(index)) call->repeat(target);
}

}  // namespace sheaf
