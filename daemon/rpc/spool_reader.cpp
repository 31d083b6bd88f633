#include "daemon/rpc/spool_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "daemon/replay/log.hpp"
#include "proto/error.hpp"
#include "proto/lock_record.hpp"

namespace reprise {
namespace {

constexpr std::string_view rejected = ".rejected";

json::value read_fact(const fs::path& file) {
  json::value fact = parse_json(read_file(file, max_message_size));
  if (!member(fact, "method").is_string() || !member(fact, "params", "session").is_object()) {
    throw RpcError(ErrorCode::invalid_request, "not a fact about a session");
  }
  json::object& params = fact.at("params").get_object();
  params["deliver"] = false;
  params.erase("client_version");
  // The daemon may be killed before it removes the file.
  params.emplace("call", file.filename().string());
  return fact;
}

}  // namespace

SpoolReader::SpoolReader(fs::path folder, WatchFactory make_watch, Line& line)
    : folder_(std::move(folder)), make_watch_(std::move(make_watch)), line_(line) {}

void SpoolReader::drain(const Router& router) {
  if (!watch_ || watch_->stale()) {
    const fs::path mark = folder_.parent_path() / unanswered_mark;
    std::error_code ignored;
    fs::remove(mark, ignored);
    watch_ = make_watch_();
    watch_->add_path(mark);
    watch_->add_path(folder_);
    watch_->add_folder(folder_);
    for (const std::string& file : files(".json")) waiting_.try_emplace(file, line_);
  }
  try {
    if (is_waiting()) apply_waiting(router);
  } catch (const RpcError&) {
    // This and all later facts stay in the folder, in order, until the database takes them.
    waiting_.clear();
    watch_.reset();
  }
}

void SpoolReader::apply_waiting(const Router& router) {
  line_.begin_turn();
  // After the turn, one more attempt has the line wake the daemon. New ones only take their place.
  bool has_asked_for_turn = false;
  for (auto each = waiting_.begin(); each != waiting_.end();) {
    auto& [file, spooled] = *each;
    const bool is_due = !spooled.fact || (!has_asked_for_turn && spooled.place.may_go_on());
    has_asked_for_turn = has_asked_for_turn || (is_due && line_.turn_is_over());
    each = is_due && apply(file, spooled, router) ? waiting_.erase(each) : std::next(each);
  }
}

bool SpoolReader::apply(const fs::path& file, Spooled& spooled, const Router& router) {
  bool keep = false;
  try {
    if (!spooled.fact) spooled.fact = read_fact(file);
    const json::value& fact = *spooled.fact;
    const auto call = [&] {
      static_cast<void>(router.call(text_of(member(fact, "method")), member(fact, "params")));
    };
    if (!spooled.place.attempt(call)) return false;
  } catch (const RpcError& error) {
    if (error.code() == ErrorCode::storage_failed) throw;
    log_line(fmt::format("{}: {}", file.string(), error.what()));
    // The client would have got the same refusal for these, and gone on.
    keep = error.code() != ErrorCode::unknown_session && error.code() != ErrorCode::unknown_skill &&
           error.code() != ErrorCode::turned_off;
  } catch (const FileError& error) {
    log_line(error.what());
    keep = true;
  }
  std::error_code ignored;
  if (keep) {
    fs::rename(file, fs::path(file).replace_extension(rejected), ignored);
  } else {
    fs::remove(file, ignored);
  }
  return true;
}

void SpoolReader::remove_rejected() const {
  std::error_code ignored;
  for (const std::string& file : files(rejected)) fs::remove(file, ignored);
}

std::vector<Problem> SpoolReader::problems() const {
  std::vector<Problem> problems;
  for (const std::string& file : files(rejected)) {
    problems.push_back({file, "this spooled event could not be applied; delete it"});
  }
  return problems;
}

std::vector<std::string> SpoolReader::files(std::string_view extension) const {
  std::vector<std::string> found;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.path().native().ends_with(extension)) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace reprise
