// A throw-away home and project, with the built programs.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "proto/json.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/process.hpp"

namespace reprise::bench {

/// The absolute path of a program on the PATH that the benchmark was started with.
std::string installed(const char* name);

class Lab {
 public:
  /// With so many skills in the user's folder.
  explicit Lab(std::size_t skills);
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;
  Lab(Lab&&) = delete;
  Lab& operator=(Lab&&) = delete;
  ~Lab();

  [[nodiscard]] const fs::path& home() const { return home_; }
  [[nodiscard]] fs::path project() const { return home_ / "project"; }
  [[nodiscard]] fs::path skills() const { return home_ / ".agents/skills"; }

  /// These start it at their first use.
  Server& daemon();
  Wire& wire();
  Server& redis();

  [[nodiscard]] fs::path socket() const { return home_ / "reprise/reprise.sock"; }

  [[nodiscard]] Program program(const char* name, const Strings& arguments = {}) const;

  [[nodiscard]] json::object session(std::string_view host, std::string_view id) const;

  /// With the `call` and `at` that the client libraries add.
  json::object stamped(json::object params);

  /// Throws if it is refused.
  json::value call(std::string_view method, json::object params);

  /// The round trip alone, of a call whose parameters `make` gives for each run.
  Work calling(std::string name, std::string method, std::function<json::object()> make);

  /// The round trip of a Redis `SET` with `appendonly yes`.
  Work redis_set();

  /// The input of a Claude Code hook.
  [[nodiscard]] std::string hook_input(std::string_view id, json::object fields) const;

  /// Unlike any before it, and in no order, as a host's ids are.
  std::string new_id();

 private:
  [[nodiscard]] Strings environment() const;

  fs::path home_;
  std::optional<Server> daemon_;
  std::optional<Server> redis_;
  std::optional<Wire> wire_;
  std::optional<Wire> redis_wire_;
  std::string request_;
  std::mt19937_64 random_;  // NOLINT(*-msc*): the same series on every run.
};

}  // namespace reprise::bench
