// `reprise pin`, `pins` and `unpin`.
#include <algorithm>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "client/cli/host_choice.hpp"
#include "client/cli/pins_view.hpp"
#include "config/repository.hpp"
#include "config/shared_pins.hpp"
#include "config/text_file.hpp"

namespace reprise::command {
namespace {

/// Parameters for the session that was named, else for this project.
template <class Method>
typename Method::Params pin_place(Client& client, const Arguments& arguments) {
  if (!arguments.session) return {.directory = working_directory()};
  return {.session = ref_of(chosen_session(client, arguments))};
}

/// In an agent's shell the model is the author, and reaches only its own session, whatever it asks.
template <class Method>
typename Method::Params pin_change(Client& client, const Arguments& arguments) {
  if (const std::optional<SessionInfo> own = own_session(client, working_directory()))
    return {.session = ref_of(*own), .author = Author::model};
  auto params = pin_place<Method>(client, arguments);
  params.global = arguments.global;
  return params;
}

/// One line for each agent here in which no pin holds a call.
std::vector<std::string> where_not_enforced() {
  std::vector<std::string> lines;
  for (const auto& [host, is_connected, obstacles] : hosts_here()) {
    std::string cause;
    if (!host->holds_calls) {
      cause = "it does not let Reprise hold a call";
    } else if (!obstacles.empty()) {
      cause = obstacles.front().what + "; see `reprise doctor`";
    } else if (!is_connected) {
      cause = fmt::format("run `reprise connect {}`", host->name);
    }
    if (!cause.empty()) lines.push_back(fmt::format("Not enforced in {}: {}.", host->title, cause));
  }
  return lines;
}

void say_what_it_holds(Page& page, const std::optional<Trigger>& before) {
  if (!before) return;
  page.line({fmt::format("From now on it {}. This is no sandbox: a script can do the same unseen.",
                         trigger_in_words(*before))});
  for (const std::string& line : where_not_enforced()) page.line({{line, Tone::warning}});
}

fs::path shared_file(const std::string& name) {
  if (is_blank(name) || name.starts_with('.') || name.find('/') != std::string::npos ||
      name != one_line(name) || ascii_lower(name) == "readme") {
    throw std::runtime_error(
        "a shared pin's name is its file's: it has no /, no dot at its start, and is not README");
  }
  const fs::path folder = shared_pins_folder(project_of(working_directory()));
  if (fs::is_symlink(folder) || fs::is_symlink(folder.parent_path()))
    throw std::runtime_error(short_path(folder) + " leads through a link, which is not followed");
  return folder / (name + ".md");
}

void pin_shared(Page& page, const Arguments& arguments, const SetPin::Params& params) {
  const std::string text(trim(params.text.value_or("")));
  if (is_blank(text)) throw std::runtime_error("the text is blank");
  if (const auto fault = params.before ? fault_in(*params.before) : std::nullopt)
    throw std::runtime_error(*fault);
  const std::vector<SharedPin> others = read_shared_pins(project_of(working_directory()));
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(others, [&](const SharedPin& other) {
      return ascii_lower(other.info.name) == name && other.info.text != text;
    });
  };
  const std::string name = arguments.name.value_or(free_name(name_for_pin(text), is_taken));
  const fs::path file = shared_file(name);
  fs::create_directories(file.parent_path());
  replace_file(file, as_shared_pin(text, params.before),
               private_file | fs::perms::group_read | fs::perms::others_read);
  for (const auto& [id, pin] : read_shared_pins(project_of(working_directory()))) {
    if (pin.problem && pin.name == name)
      throw std::runtime_error(fmt::format("{} is not used: {}", short_path(file), *pin.problem));
    if (arguments.json && pin.name == name) return write_json(page, encode(SetPin::Result{pin}));
  }
  page.line({fmt::format("Wrote {}. Commit it to share it.", short_path(file))});
  say_what_it_holds(page, params.before);
}

}  // namespace

void pin(Page& page, const Arguments& arguments) {
  if (arguments.shared) require_user("pin --shared");
  Client client = patient_client();
  auto params = pin_change<SetPin>(client, arguments);
  params.name = arguments.name;
  params.text = arguments.text;
  if (arguments.text == "-")
    params.text = exact_text(decode_text(standard_input()), "standard input");
  if (arguments.file) params.file = fs::absolute(*arguments.file);
  if (arguments.before != Trigger()) params.before = arguments.before;
  if (arguments.shared) return pin_shared(page, arguments, params);
  const SetPin::Result result = client.call<SetPin>(params);
  if (arguments.json) return write_json(page, encode(result));
  if (result.pin.author == Author::model) {
    return page.line({fmt::format(
        "Pinned {} as the agent's own note, for this session only. For a rule, the user types "
        "`pin: TEXT` as a prompt, or runs this in a terminal of their own.",
        result.pin.name)});
  }
  page.line({fmt::format(
      "Pinned {} for {} ({}). It arrives with the next message.", result.pin.name,
      arguments.global ? "all projects" : fmt::format("this {}", name_of(result.pin.scope)),
      counted(result.pin.tokens, "token"))});
  say_what_it_holds(page, params.before);
}

void pins(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  auto params = pin_place<ListPins>(client, arguments);
  if (const auto own = arguments.session ? std::nullopt : own_session(client, working_directory()))
    params = {.session = ref_of(*own), .as_typed = !profile_of(own->host).session_variable.empty()};
  params.with_global = params.with_shared = true;
  ListPins::Result list = client.call<ListPins>(params);
  std::erase_if(list.pins, [&](const PinInfo& pin) {
    return (arguments.global && pin.scope != PinScope::global) ||
           (arguments.shared && pin.author != Author::repository);
  });
  const bool has_triggers =
      std::ranges::any_of(list.pins, [](const PinInfo& pin) { return pin.before.has_value(); });
  const std::vector<std::string> gaps =
      has_triggers ? where_not_enforced() : std::vector<std::string>();
  if (arguments.json) {
    json::value report = encode(list);
    if (has_triggers) report.as_object()["not_enforced"] = encode(gaps);
    return write_json(page, report);
  }
  show_pins(page, list);
  for (const std::string& line : gaps) page.line({{line, Tone::warning}});
}

void unpin(Page& page, const Arguments& arguments) {
  const std::string name = arguments.name.value_or("");
  if (arguments.shared) {
    require_user("unpin --shared");
    if (!fs::remove(shared_file(name)))
      throw std::runtime_error(fmt::format("there is no file {}", short_path(shared_file(name))));
  } else {
    Client client = patient_client();
    auto params = pin_change<RemovePin>(client, arguments);
    params.name = name;
    try {
      client.call<RemovePin>(params);
    } catch (const RpcError& error) {
      constexpr std::string_view field = "name: ";
      const std::string cause = error.what();
      if (!cause.starts_with(field)) throw;
      throw RpcError(error.code(), cause.substr(field.size()), error.suggestions());
    }
  }
  if (arguments.json) return write_json(page, encode(Nothing{}));
  page.line(
      {fmt::format("Unpinned {}. It stays in a running session until its next compaction.", name)});
}

}  // namespace reprise::command
