#include "daemon/replay/pins.hpp"

#include <algorithm>
#include <cctype>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "base/text/tokens.hpp"
#include "daemon/replay/pin_files.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/store/pins.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {
namespace {

constexpr std::size_t longest_pin_name = 100;

/// With its text and tokens, but no name yet.
Pin pin_from(BackgroundJobs& jobs, const SetPin::Params& params, PinScope scope,
             const fs::path& directory) {
  Pin pin{.info = {.scope = scope,
                   .author = params.author.value_or(Author::user),
                   .text = params.text,
                   .before = params.before}};
  // A pin of the user's is never altered.
  if (pin.info.author == Author::model) pin.info.text = mask_text(params.text.value_or(""));
  if (params.file) {
    const fs::path file = (directory / *params.file).lexically_normal();
    pin.info.file = file;
    pin.real_path = jobs.on_disk("pinned file", file.native(), [file](Disk disk) {
      std::error_code error;
      return disk == Disk::answers ? fs::canonical(file, error) : file;
    });
  }
  pin = with_current_texts(jobs, {pin}, std::numeric_limits<std::int64_t>::max()).front();
  if (pin.info.problem)
    throw bad_field("file", fmt::format("{}: {}", pin.info.file.value_or(""), *pin.info.problem));
  return pin;
}

}  // namespace

SetPin::Result Pins::set(const SetPin::Params& params) {
  Transaction transaction(db_);
  const Place place = place_of(params.session, params.directory, IfUnknown::create, params.global);
  if (params.before && db_.medium() == Medium::memory)
    throw bad_field("before",
                    "a session that is not saved can have no such pin; set it for the project");
  Pin pin = pin_from(jobs_, params, place.scope, place.directory);
  PinInfo& info = pin.info;
  info.name = one_line(params.name ? *params.name : made_up_name(pin, place.pins));
  if (info.name.empty() || (params.name && info.name.size() > longest_pin_name))
    throw bad_field("name", "expected 1 to 100 bytes");

  const Pin* replaced = place.find(info.name, info.author);
  if (replaced != nullptr && !info.file && encode(replaced->info) == encode(info)) return {info};
  // A model's notes must leave room for the user's rules, but not the other way round.
  std::int64_t used = 0;
  for (const Pin& other : place.pins) {
    const bool counts = other.info.author == Author::user || other.info.author == info.author;
    if (&other != replaced && counts && other.info.text) used += other.info.tokens;
  }
  if (used + info.tokens > place.total_tokens) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("this pin's {} tokens and the others' {} pass pins.total_tokens, "
                               "{}; shorten it or remove another",
                               info.tokens, used, place.total_tokens));
  }
  if (replaced == nullptr && count_own(place.pins) >= most_pins) {
    throw RpcError(ErrorCode::over_limit, fmt::format("there may be at most {} pins", most_pins));
  }

  if (replaced != nullptr) store::remove_pin(db_, *replaced);
  store::add_pin(db_,
                 place.scope == PinScope::global ? store::all_projects
                                                 : worktrees_at(jobs_, place.project).front(),
                 place.row(), pin);
  transaction.commit();
  publish(SetPin::method, place);
  return {std::move(info)};
}

Nothing Pins::remove(const RemovePin::Params& params) {
  const Place place = place_of(params.session, params.directory, IfUnknown::refuse, params.global);
  const Pin* pin = place.find(params.name, params.author.value_or(Author::user));
  if (pin == nullptr) {
    std::vector<std::string> names;
    for (const Pin& each : place.pins) {
      if (each.info.author == Author::repository && each.info.name == params.name)
        throw bad_field("name",
                        fmt::format("\"{}\" is the repository's; add --shared", params.name));
      if (each.info.scope == place.scope) names.push_back(each.info.name);
      if (each.info.scope == PinScope::global && each.info.name == params.name)
        throw bad_field("name", fmt::format("\"{}\" is a global pin; add --global", params.name));
    }
    std::vector<std::string> near = near_names(params.name, names);
    std::string cause =
        place.scope == PinScope::global
            ? fmt::format("name: there is no global pin \"{}\"", params.name)
            : fmt::format("name: this {} has no pin \"{}\"", name_of(place.scope), params.name);
    if (place.scope == PinScope::project && near.empty())
      cause += "; for a session's, add --session ID";
    throw RpcError(ErrorCode::invalid_params, cause, std::move(near));
  }
  store::remove_pin(db_, *pin);
  publish(RemovePin::method, place);
  return {};
}

ListPins::Result Pins::list(const ListPins::Params& params) {
  Place place = place_of(params.session, params.directory, IfUnknown::refuse);
  ListPins::Result result{.total_tokens = place.total_tokens};
  for (Pin& pin : place.pins) {
    if (pin.info.author == Author::repository && params.with_shared != true) continue;
    if (pin.info.before) pin.info.held = store::holds_by(db_, pin.id);
    if (pin.info.scope != PinScope::global || params.with_global == true)
      result.pins.push_back(std::move(pin.info));
  }
  return result;
}

const Pin* Pins::Place::find(const std::string& name, Author author) const {
  const Pin* found = nullptr;
  for (const Pin& pin : pins) {
    if (pin.info.name != name || pin.info.author == Author::repository) continue;
    if (author == Author::model && pin.info.author == Author::user) {
      throw bad_field("name",
                      fmt::format("\"{}\" is the user's pin, which a model cannot change", name));
    }
    if (pin.info.scope == scope) found = &pin;
  }
  return found;
}

Pins::Place Pins::place_of(const std::optional<SessionRef>& ref,
                           const std::optional<std::string>& directory, IfUnknown if_unknown,
                           std::optional<bool> global) {
  Place place{.scope = global == true ? PinScope::global : PinScope::project};
  if (ref) {
    if (global == true) throw bad_field("global", "give a directory with it, and no session");
    place.scope = PinScope::session;
    place.session = store::find_session(db_, *ref);
    if (!place.session && if_unknown == IfUnknown::create && ref->directory) {
      place.session = places_.updated(store::create_session(db_, *ref, current_time()), *ref);
      store::save_session(db_, *place.session);
    }
    if (!place.session) throw unknown_session(*ref);
    place.directory = place.session->directory;
    place.project = place.session->project;
  } else {
    if (!directory) throw bad_field("directory", "give either session or directory");
    place.directory = normal_directory("directory", *directory);
    place.project = places_.project_at(place.directory);
  }
  place.total_tokens = settings_.for_host(ref ? ref->host : "").pins.total_tokens;
  place.pins = pins_in_force(
      db_, jobs_,
      place.session.value_or(
          Session{.project = place.project,
                  .trusted = store::is_trusted(db_, place.project, std::nullopt)}),
      place.session ? store::session_pins(db_, place.session->row) : std::vector<Pin>(),
      place.total_tokens);
  return place;
}

void Pins::publish(std::string_view method, const Place& place) {
  events_.push_back(place.session
                        ? event_about(method, *place.session)
                        : Notification{.method = std::string(method), .directory = place.project});
}

}  // namespace reprise
