#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/replay/ledger.hpp"
#include "daemon/replay/live_settings.hpp"
#include "daemon/session/pin.hpp"

namespace reprise {

class Pins {
 public:
  Pins(Database& db, BackgroundJobs& jobs, const Places& places, const LiveSettings& settings,
       std::vector<Notification>& events)
      : db_(db), jobs_(jobs), places_(places), settings_(settings), events_(events) {}

  SetPin::Result set(const SetPin::Params& params);
  Nothing remove(const RemovePin::Params& params);
  ListPins::Result list(const ListPins::Params& params);

 private:
  enum class IfUnknown : std::uint8_t { create, refuse };

  /// What a call's `session` or `directory` stands for.
  struct Place {
    std::optional<Session> session;
    std::string directory;
    std::string project;
    std::int64_t total_tokens = 0;
    std::vector<Pin> pins;               ///< All that apply there, as they are now.
    PinScope scope = PinScope::project;  ///< Of the pins that the call is about.

    [[nodiscard]] std::optional<std::int64_t> row() const {
      return session ? std::optional(session->row) : std::nullopt;
    }
    /// May be null. Throws if `author` is a model and the name is one of the user's.
    [[nodiscard]] const Pin* find(const std::string& name, Author author) const;
  };

  Place place_of(const std::optional<SessionRef>& ref, const std::optional<std::string>& directory,
                 IfUnknown if_unknown, std::optional<bool> global = {});
  void publish(std::string_view method, const Place& place);

  Database& db_;
  BackgroundJobs& jobs_;
  const Places& places_;
  const LiveSettings& settings_;
  std::vector<Notification>& events_;
};

}  // namespace reprise
