// What most commands begin and end with.
#pragma once

#include <chrono>
#include <iostream>
#include <iterator>
#include <string>

#include "client/cli/commands.hpp"
#include "client/cli/session_choice.hpp"

namespace reprise::command {

/// A person can wait longer than a hook.
inline Client patient_client(std::chrono::seconds patience = std::chrono::seconds(5)) {
  return Client({.timeout = patience, .payload_timeout = patience});
}

inline std::string working_directory() {
  return fs::current_path();
}

inline std::string standard_input() {
  return {std::istreambuf_iterator<char>(std::cin), {}};
}

inline SessionInfo chosen_session(Client& client, const Arguments& arguments) {
  return choose_session(client, arguments.session, working_directory());
}

inline void write_json(Page& page, const json::value& value) {
  page.block(escape_controls_in_json(serialize_json(value)));
}

}  // namespace reprise::command
