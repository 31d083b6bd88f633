#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace reprise {

/// Appends `item` unless `list` has it.
template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

/// Removes all but the last `most`.
template <class T>
void keep_last(std::vector<T>& list, std::size_t most) {
  if (list.size() > most) list.erase(list.begin(), list.end() - static_cast<std::ptrdiff_t>(most));
}

/// Whether one of the blank-separated words of `list` passes `test`.
template <class Test>
bool any_in(std::string_view list, const Test& test) {
  for (std::size_t end = 0; !list.empty(); list.remove_prefix(std::min(list.size(), end + 1))) {
    end = std::min(list.size(), list.find(' '));
    if (test(list.substr(0, end))) return true;
  }
  return false;
}

/// Whether `word` is among the blank-separated words of `list`.
inline bool is_one_of(std::string_view word, std::string_view list) {
  return any_in(list, [&](std::string_view each) { return each == word; });
}

}  // namespace reprise
