#include "daemon/rpc/spool_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "daemon/replay/log.hpp"
#include "proto/error.hpp"
#include "proto/os/file.hpp"

namespace reprise {
namespace {

constexpr std::string_view rejected = ".rejected";

void apply(const fs::path& file, const Router& router) {
  const json::value fact = parse_json(read_file(file, max_message_size));
  const json::value& method = member(fact, "method");
  json::value params = member(fact, "params");
  if (!method.is_string() || !member(params, "session").is_object()) {
    throw RpcError(ErrorCode::invalid_request, "not a fact about a session");
  }
  params.get_object()["deliver"] = false;
  // The daemon may be killed before it removes the file.
  params.get_object().emplace("call", file.filename().string());
  static_cast<void>(router.call(method.get_string(), params));
}

}  // namespace

SpoolReader::SpoolReader(fs::path folder, WatchFactory make_watch)
    : folder_(std::move(folder)), make_watch_(std::move(make_watch)) {}

void SpoolReader::drain(const Router& router) {
  if (watch_ && !watch_->stale()) return;
  watch_ = make_watch_();
  watch_->add_path(folder_);
  watch_->add_folder(folder_);

  for (const fs::path& file : files(".json")) {
    bool keep = false;
    try {
      apply(file, router);
    } catch (const RpcError& error) {
      // This and all later facts wait, in order, until the database takes them.
      if (error.code() == ErrorCode::storage_failed) return watch_.reset();
      log_line(fmt::format("{}: {}", file.string(), error.what()));
      // The client would have got the same refusal for these, and gone on.
      keep = error.code() != ErrorCode::unknown_session && error.code() != ErrorCode::unknown_skill;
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
  }
}

std::vector<Problem> SpoolReader::problems() const {
  std::vector<Problem> problems;
  for (const fs::path& file : files(rejected)) {
    problems.push_back({file.string(), "this spooled event could not be applied; delete it"});
  }
  return problems;
}

std::vector<fs::path> SpoolReader::files(std::string_view extension) const {
  std::vector<fs::path> found;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (entry.path().extension() == extension) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace reprise
