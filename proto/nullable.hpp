#pragma once

#include <optional>

namespace reprise {

/// An optional that is written as `null` when empty. A plain `std::optional` is left out.
template <class T>
struct Nullable : std::optional<T> {
  using std::optional<T>::optional;
  Nullable(std::optional<T> value) : std::optional<T>(value) {}  // NOLINT(*-explicit-*)
};

}  // namespace reprise
