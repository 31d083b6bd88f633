// One function for each command. They ask the daemon, and write a view or JSON to the page.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/cli/connect.hpp"
#include "client/cli/terminal.hpp"
#include "proto/pin_methods.hpp"

namespace reprise {

/// The command line. Each command reads the members that it has options for.
struct Arguments {
  bool json = false;
  bool global = false;
  bool shared = false;
  Trigger before;
  std::optional<std::string> session;
  std::optional<std::string> host;
  std::optional<std::string> query;
  std::int64_t limit = 50;
  std::optional<std::int64_t> epoch;
  std::optional<std::int64_t> compaction;
  std::optional<std::string> since;
  bool summary = false;
  bool here = false;
  bool warnings = false;
  std::optional<std::string> name;
  std::optional<std::string> text;
  std::optional<std::string> file;
  std::string skill;
  std::string method;
  std::string params = "{}";
  std::vector<std::string> words;
  std::optional<std::string> around;
  bool project = false;
  bool all = false;
  bool yes = false;
  std::optional<std::vector<std::string>> agent;  ///< The command that `continue` is to start.
  bool for_model = false;
  bool print = false;
  bool cancel = false;
  std::optional<std::string> matching;
  ConnectOptions connect;
};

namespace command {

void status(Page& page, const Arguments& arguments);
void sessions(Page& page, const Arguments& arguments);
void show(Page& page, const Arguments& arguments);
void history(Page& page, const Arguments& arguments);
void usage(Page& page, const Arguments& arguments);
/// It prints nothing rather than fail.
void statusline(Page& page, const Arguments& arguments);
void preview(Page& page, const Arguments& arguments);
void audit(Page& page, const Arguments& arguments);
void compact(Page& page, const Arguments& arguments);
void skills(Page& page, const Arguments& arguments);
void unload(Page& page, const Arguments& arguments);
void pin(Page& page, const Arguments& arguments);
void pins(Page& page, const Arguments& arguments);
void unpin(Page& page, const Arguments& arguments);
void watch(Page& page, const Arguments& arguments);
void mcp(Page& page, const Arguments& arguments);
void recall(Page& page, const Arguments& arguments);
void continue_work(Page& page, const Arguments& arguments);
void forget(Page& page, const Arguments& arguments);
void connect(Page& page, const Arguments& arguments);
void disconnect(Page& page, const Arguments& arguments);
/// Throws after writing its page if it found a problem.
void doctor(Page& page, const Arguments& arguments);
void call(Page& page, const Arguments& arguments);
void stop(Page& page, const Arguments& arguments);

}  // namespace command
}  // namespace reprise
