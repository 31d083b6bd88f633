#include "tests/bench/lab.hpp"

#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "base/os/clock.hpp"
#include "base/os/environment.hpp"
#include "tests/bench/workload.hpp"

namespace reprise::bench {
namespace {

std::string built(const char* name) {
  return fs::path(REPRISE_BIN) / name;
}

std::string request(std::string_view method, json::object params) {
  const json::object message{
      {"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", std::move(params)}};
  return serialize_json(message) + '\n';
}

fs::path make_home() {
  // Not the temporary folder, which may be in memory: a commit must meet a real file system.
  std::string pattern = "/var/tmp/reprise-bench-XXXXXX";
  require(::mkdtemp(pattern.data()) != nullptr, "to make a folder in /var/tmp");
  return pattern;
}

}  // namespace

std::string installed(const char* name) {
  for (const fs::path& folder : search_path("PATH")) {
    if (fs::exists(folder / name)) return fs::absolute(folder / name);
  }
  throw std::runtime_error(fmt::format("{} is not on PATH", name));
}

// NOLINTNEXTLINE(bugprone-random-generator-seed): the same series on every run.
Lab::Lab(std::size_t skills) : home_(make_home()) {
  fs::create_directories(project() / ".git");
  write_skills(this->skills(), skills);
}

Lab::~Lab() {
  daemon_.reset();
  redis_.reset();
  std::error_code ignored;
  fs::remove_all(home_, ignored);
}

Server& Lab::daemon() {
  return daemon_ ? *daemon_ : daemon_.emplace(Strings{built("reprised")}, environment());
}

Wire& Lab::wire() {
  daemon();
  return wire_ ? *wire_ : wire_.emplace(socket());
}

Server& Lab::redis() {
  if (redis_) return *redis_;
  return redis_.emplace(
      Strings{installed("redis-server"), "--port", "0", "--unixsocket", home_ / "redis.sock",
              "--unixsocketperm", "600", "--dir", home_, "--save", "", "--appendonly", "yes"},
      environment());
}

Program Lab::program(const char* name, const Strings& arguments) const {
  Strings command{fs::path(name).is_absolute() ? name : built(name)};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return {std::move(command), environment()};
}

json::object Lab::session(std::string_view host, std::string_view id) const {
  return {{"host", host}, {"id", id}, {"directory", project().string()}};
}

json::object Lab::stamped(json::object params) {
  params["call"] = fmt::format("{:x}-{}", current_time(), new_id().substr(0, 12));
  params["at"] = current_time();
  return params;
}

json::value Lab::call(std::string_view method, json::object params) {
  wire().exchange(request(method, stamped(std::move(params))));
  json::value result = member(parse_json(wire().reply()), "result");
  if (result.is_null()) require(false, "a result, not " + wire().reply());
  return result;
}

Work Lab::calling(std::string name, std::string method, std::function<json::object()> make) {
  Wire& daemon = wire();
  return {.name = std::move(name),
          .run = [this, &daemon] { daemon.exchange(request_); },
          .prepare = [this, method = std::move(method),
                      make = std::move(make)] { request_ = request(method, make()); },
          .check =
              [&daemon] {
                const std::string& reply = daemon.reply();
                const bool is_new = reply.find(R"("repeat":true)") == std::string::npos;
                if (!is_new || !reply.starts_with(R"({"jsonrpc":"2.0","id":1,"result")")) {
                  require(false, "a new result, not " + reply);
                }
              }};
}

Work Lab::redis_set() {
  redis();
  Wire& redis = redis_wire_ ? *redis_wire_ : redis_wire_.emplace(home_ / "redis.sock");
  return {.name = "Redis SET, appendonly yes",
          .run = [this, &redis] { redis.exchange(request_); },
          .prepare =
              [this] {
                request_ = fmt::format("*3\r\n$3\r\nSET\r\n$32\r\n{}\r\n$32\r\n{}\r\n", new_id(),
                                       new_id());
              },
          .check = [&redis] { require(redis.reply() == "+OK\r\n", "OK from Redis"); }};
}

std::string Lab::hook_input(std::string_view id, json::object fields) const {
  fields["session_id"] = id;
  fields["cwd"] = project().string();
  fields["transcript_path"] = (home_ / "transcript.jsonl").string();
  return serialize_json(fields);
}

std::string Lab::new_id() {
  const std::uint64_t first = random_();
  return fmt::format("{:016x}{:016x}", first, random_());
}

Strings Lab::environment() const {
  return {"HOME=" + home_.string(), "XDG_RUNTIME_DIR=" + home_.string()};
}

}  // namespace reprise::bench
