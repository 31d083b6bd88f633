// The input is what a client writes on one connection.
#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <boost/mp11/list.hpp>

#include "base/secrets/mask.hpp"
#include "base/text/utf8.hpp"
#include "proto/activity.hpp"
#include "proto/claim_methods.hpp"
#include "proto/continuation_methods.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/error.hpp"
#include "proto/pin_methods.hpp"
#include "proto/router.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"
#include "proto/skill_methods.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

/// One for each type of parameters.
using Methods = boost::mp11::mp_list<
    ReportMessage, ReportUsage, ReportCompacting, ReportCompactionFailed, ReportCompacted,
    ConfirmReplay, ReportSummary, SyncSession, DeleteSession, ReportActivity, GetSession,
    ListSessions, GetSummarizer, SetPin, RemovePin, ListPins, ListSkills, MatchSkills, GetSkill,
    ReadSkillFile, LoadSkill, ReportSkillLoaded, UnloadSkill, GetDaemonInfo, ReportRequests,
    ReportObserved, ReportForked, ReportRewound, ClaimCall, WithdrawText, OfferContinuation>;

/// Low enough for inputs to pass it.
constexpr std::size_t frame_limit = 1024;

template <class Params>
json::value stable_encoding(const json::value& params) {
  json::value encoded = encode(decode<Params>(params));
  try {
    if (encode(decode<Params>(encoded)) == encoded) return encoded;
  } catch (const RpcError& error) {
    broken("what the codec writes, it can read", error.what());
  }
  broken("encoding after decoding is stable", serialize_json(encoded));
}

/// A spooled command is masked by the client, and then by the daemon.
void check_masking(const ReportActivity::Params& params) {
  for (const Command& each : params.commands.value_or(std::vector<Command>())) {
    const std::string masked = mask_command(each.command);
    require(is_valid_utf8(masked), "a masked command is UTF-8", masked);
    require(mask_command(masked) == masked, "masking twice is the same as once",
            masked + '\n' + mask_command(masked));
  }
}

/// Each method answers with its parameters.
Router echoing_router() {
  Router router;
  boost::mp11::mp_for_each<Methods>([&]<class Method>(Method) {
    router.add(Method::method, [](const json::value& params) {
      if constexpr (ReportsFact<Method>) stable_encoding<Delivery>(params);
      if constexpr (std::same_as<Method, ReportActivity>)
        check_masking(decode<ReportActivity::Params>(params));
      return stable_encoding<typename Method::Params>(params);
    });
  });
  return router;
}

/// Reads as the server does, with `next_size` bytes in each read.
std::vector<Frame> frames_of(Framer& framer, std::string_view stream,
                             const std::function<std::size_t()>& next_size) {
  std::vector<Frame> frames;
  for (bool open = true; open;) {
    const std::string_view chunk = stream.substr(0, next_size());
    stream.remove_prefix(chunk.size());
    open = !chunk.empty();
    framer.feed(chunk);
    if (!open) framer.finish();
    while (std::optional<Frame> frame = framer.next()) {
      frames.push_back(std::move(*frame));
      if (frames.back().kind == Frame::Kind::bad_header) return frames;
    }
  }
  return frames;
}

bool same_frame(const Frame& one, const Frame& other) {
  return one.kind == other.kind && one.text == other.text;
}

void check_chunking(std::string_view stream, const std::vector<Frame>& expected) {
  std::minstd_rand random(std::hash<std::string_view>()(stream));
  for (const std::size_t largest : {std::size_t{8}, 2 * frame_limit}) {
    Framer framer(frame_limit);
    const auto frames = frames_of(framer, stream, [&] { return 1 + random() % largest; });
    require(std::ranges::equal(frames, expected, same_frame),
            "how the bytes arrive does not change the frames");
  }
}

void check_answer(const json::value& answer) {
  const json::object* fields = answer.if_object();
  require(fields != nullptr && fields->size() == 3 && member(answer, "jsonrpc") == "2.0" &&
              fields->contains("id") && fields->contains("result") != fields->contains("error"),
          "an answer has an id, and a result or an error");
  require(member(answer, "error", "code") != static_cast<int>(ErrorCode::internal_error),
          "the codec refuses only with its own errors",
          text_of(member(answer, "error", "message")));
}

void check_reply(const Framer& framer, const std::string& reply) {
  const json::value message = require_json_line(reply);
  if (!message.is_array()) check_answer(message);
  std::ranges::for_each(elements_of(message), check_answer);

  Framer client;
  client.feed(framer.wrap(reply));
  const std::optional<Frame> received = client.next();
  require(received && received->text == reply && !client.next(), "a reply is one frame", reply);
}

}  // namespace

void wire(std::string_view stream) {
  static const Router router = echoing_router();
  Framer framer(frame_limit);
  const std::vector<Frame> frames = frames_of(framer, stream, [] { return std::string::npos; });
  check_chunking(stream, frames);
  for (const Frame& frame : frames) {
    require(frame.text.size() <= frame_limit, "a message is within the limit");
    if (const std::optional<std::string> reply = router.respond(frame)) check_reply(framer, *reply);
  }
}

}  // namespace reprise::fuzz
