// What the user has typed, as a client reports it to be kept.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/describe.hpp>

#include "base/os/clock.hpp"

namespace reprise {

/// How a message differs from the host's own record of it.
enum class Fidelity : std::uint8_t {
  as_recorded,
  rewritten,  ///< A hook changed it on its way to the model, so the record must not be shown.
  /// A hook may change it after Reprise has seen it. It comes back only where that hook runs too.
  unscreened,
};
BOOST_DESCRIBE_ENUM(Fidelity, as_recorded, rewritten, unscreened)

/// One message, as the model got it.
struct UserWords {
  std::string text;
  std::optional<std::string> id;  ///< With one that is known, it adds nothing.
  std::optional<Timestamp> at;
  /// The same for each copy that the host makes of it. Unless set, it is `short_digest(text)`.
  std::optional<std::string> fingerprint;
  std::optional<bool> joins_turn;  ///< It was sent into a running turn, which goes on.
  std::optional<Fidelity> fidelity;
  /// A hook may yet block it. It is held in memory until `turn_began` has this value.
  std::optional<std::string> unless_blocked;

  static constexpr auto shorthand = &UserWords::text;
};
BOOST_DESCRIBE_STRUCT(UserWords, (),
                      (text, id, at, fingerprint, joins_turn, fidelity, unless_blocked))

/// What a message such as "pin: Use tabs." asks for.
struct PinRequest {
  bool removes = false;
  std::string_view text;
};

std::optional<PinRequest> pin_request_in(std::string_view message);

/// "Never push to main." gives "never-push-to".
std::string name_for_pin(std::string_view text);

/// The first of `stem`, `stem`-2, `stem`-3 and so on that is not taken.
template <class Test>
std::string free_name(const std::string& stem, const Test& is_taken) {
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = stem + '-' + std::to_string(number);
  return name;
}

}  // namespace reprise
