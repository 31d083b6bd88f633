#include "config/shared_pins.hpp"

#include <yaml.h>

#include <algorithm>
#include <new>
#include <span>
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "config/repository.hpp"
#include "config/text_file.hpp"
#include "proto/codec.hpp"
#include "proto/json.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_files = 100;
constexpr std::size_t largest_file = std::size_t{64} << 10U;

/// `line` counts from 0, and from the line after the opening dashes.
std::runtime_error fault_at(std::size_t line, std::string_view cause) {
  return std::runtime_error(fmt::format("line {}: {}", line + 2, cause));
}

/// The events of one YAML text.
class YamlEvents {
 public:
  explicit YamlEvents(std::string_view text) : bytes_(text.begin(), text.end()) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    bytes_.push_back('\n');
    yaml_parser_set_input_string(&parser_, bytes_.data(), bytes_.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  YamlEvents(YamlEvents&&) = delete;
  YamlEvents& operator=(YamlEvents&&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    const bool has_context = parser_.context != nullptr && parser_.error == YAML_SCANNER_ERROR;
    throw fault_at(has_context ? parser_.context_mark.line : parser_.problem_mark.line,
                   fmt::format("{}; put each pattern in quotes", parser_.problem));
  }

  [[nodiscard]] std::string scalar() const {
    const auto& scalar = event_.data.scalar;  // NOLINT(*-union-access)
    const std::span letters(scalar.value, scalar.length);
    return {letters.begin(), letters.end()};
  }

  [[nodiscard]] std::size_t line() const { return event_.start_mark.line; }

 private:
  std::vector<unsigned char> bytes_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

/// One text, or a list of them.
std::vector<std::string> next_texts(YamlEvents& yaml) {
  yaml_event_type_t type = yaml.next();
  if (type == YAML_SCALAR_EVENT) return {yaml.scalar()};
  std::vector<std::string> texts;
  if (type == YAML_SEQUENCE_START_EVENT) {
    while ((type = yaml.next()) == YAML_SCALAR_EVENT) texts.push_back(yaml.scalar());
  }
  if (type != YAML_SEQUENCE_END_EVENT || texts.empty())
    throw fault_at(yaml.line(), "expected a text in quotes, or a list of them");
  return texts;
}

void read_field(YamlEvents& yaml, Trigger& trigger) {
  const std::size_t line = yaml.line();
  std::string key = ascii_lower(yaml.scalar());
  std::ranges::replace(key, '_', '-');
  if (!is_one_of(key, "before-command before-edit block name title description")) {
    throw fault_at(line, fmt::format("\"{}\" is none of before-command, before-edit and block",
                                     one_line(key)));
  }
  for (std::string& value : next_texts(yaml)) {
    if (key.starts_with("before") && is_blank(value)) throw fault_at(line, "a pattern is blank");
    if (key == "before-command") {
      trigger.commands.push_back(std::move(value));
    } else if (key == "before-edit") {
      trigger.edits.push_back(std::move(value));
    } else if (key == "block") {
      trigger.block = is_one_of(ascii_lower(value), "true yes");
      if (!trigger.block && !is_one_of(ascii_lower(value), "false no"))
        throw fault_at(line, "block is true or false");
    }
  }
}

std::optional<Trigger> trigger_in(std::string_view header) {
  YamlEvents yaml(header);
  yaml.next();
  if (yaml.next() == YAML_STREAM_END_EVENT) return std::nullopt;
  Trigger trigger;
  yaml_event_type_t type = yaml.next();
  if (type == YAML_MAPPING_START_EVENT) {
    while ((type = yaml.next()) == YAML_SCALAR_EVENT) read_field(yaml, trigger);
  }
  if (type != YAML_MAPPING_END_EVENT) throw fault_at(yaml.line(), "expected KEY: VALUE");
  if (trigger == Trigger()) return std::nullopt;
  if (const std::optional<std::string> fault = fault_in(trigger)) throw fault_at(0, *fault);
  return trigger;
}

void read_pin(const fs::directory_entry& file, PinInfo& pin) {
  // A link could make any file of the user's a part of the model's context.
  if (file.is_symlink()) throw std::runtime_error("it is a link, which is not followed");
  const std::string whole = exact_text(decode_text(read_file(file, largest_file)), file);
  std::string_view text = trim(whole);
  if (std::string_view rest = whole; trim(take_line(rest)) == "---") {
    const std::string_view start = rest;
    std::size_t size = 0;
    for (; trim(take_line(rest)) != "---"; size = start.size() - rest.size()) {
      if (rest.empty()) throw std::runtime_error("line 1: no line of --- ends the front matter");
    }
    pin.before = trigger_in(start.substr(0, size));
    text = trim(rest);
  }
  if (is_blank(text)) {
    throw std::runtime_error(
        fmt::format("line {}: expected the rule's words", std::ranges::count(whole, '\n') + 1));
  }
  pin.text = text;
}

std::vector<fs::directory_entry> files_in(const fs::path& folder) {
  std::vector<fs::directory_entry> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = ascii_lower(entry->path().filename().native());
    if (name.ends_with(".md") && !name.starts_with('.') && name != "readme.md")
      files.push_back(*entry);
  }
  std::ranges::sort(files, {}, [](const auto& it) -> auto& { return it.path().native(); });
  return files;
}

void append_patterns(std::string& header, std::string_view key,
                     const std::vector<std::string>& patterns) {
  if (patterns.empty()) return;
  const json::value value = patterns.size() == 1 ? json::value(patterns.front()) : encode(patterns);
  header += fmt::format("{}: {}\n", key, serialize_json(value));
}

}  // namespace

fs::path shared_pins_folder(const fs::path& project) {
  return project / ".reprise/pins";
}

std::vector<SharedPin> read_shared_pins(const fs::path& project) {
  const fs::path folder = shared_pins_folder(project);
  const std::vector<fs::directory_entry> files = files_in(folder);
  std::vector<SharedPin> pins;
  if (files.empty()) return pins;
  std::error_code error;
  const bool is_linked =
      fs::is_symlink(folder, error) || fs::is_symlink(folder.parent_path(), error);
  const std::string repository = repository_of(project);
  for (const fs::directory_entry& file : files) {
    PinInfo info{.name = one_line(file.path().stem().native()),
                 .author = Author::repository,
                 .file = file.path()};
    try {
      if (is_linked) throw std::runtime_error("its folder is a link, which is not followed");
      if (pins.size() >= most_files)
        throw std::runtime_error(fmt::format("only {} files are read", most_files));
      read_pin(file, info);
    } catch (const FileError& failure) {
      info.problem = failure.cause();
    } catch (const std::runtime_error& failure) {
      info.problem = failure.what();
    }
    if (info.problem) info.before.reset();
    // It must stay exact in a JavaScript number.
    const std::uint64_t hash =
        digest(repository + '\0' + info.name + '\0' + info.text.value_or("")) >> 13U;
    pins.push_back({static_cast<std::int64_t>(hash | (std::uint64_t{1} << 52U)), std::move(info)});
    if (pins.size() > most_files) break;
  }
  return pins;
}

std::string as_shared_pin(const std::string& text, const std::optional<Trigger>& before) {
  std::string header;
  if (before) {
    append_patterns(header, "before-command", before->commands);
    append_patterns(header, "before-edit", before->edits);
    if (before->block) header += "block: true\n";
  }
  return fmt::format("---\n{}---\n\n{}\n", header, trim(text));
}

std::optional<std::string> fault_in(const Trigger& trigger) {
  constexpr std::size_t most_patterns = 20;
  constexpr std::size_t longest_pattern = 500;
  if (trigger.commands.empty() && trigger.edits.empty())
    return "block needs a pattern, in before-command or before-edit";
  if (trigger.commands.size() + trigger.edits.size() > most_patterns)
    return fmt::format("a pin may have {} patterns", most_patterns);
  for (const auto* patterns : {&trigger.commands, &trigger.edits}) {
    for (const std::string& each : *patterns) {
      if (is_blank(each) || each.size() > longest_pattern)
        return fmt::format("a pattern has 1 to {} bytes", longest_pattern);
    }
  }
  return std::nullopt;
}

}  // namespace reprise
