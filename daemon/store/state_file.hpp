// The database as a file: opening it, and what becomes of a damaged one.
#pragma once

#include <filesystem>
#include <vector>

#include "base/os/clock.hpp"
#include "daemon/store/database.hpp"
#include "proto/problem.hpp"

namespace reprise::store {

/// Opens or creates `file` and migrates it. One of a newer format is refused untouched, with a
/// StorageError. A damaged one is moved aside. A new one begins with what the backup has.
Database open(const std::filesystem::path& file);

/// It may still be open, but must not be written again. SQLite leaves a moved file as it is.
void move_aside(const std::filesystem::path& file);

/// The damaged databases that lie beside `file`.
std::vector<Problem> moved_aside(const std::filesystem::path& file);
bool was_moved_aside_since(const std::filesystem::path& file, Timestamp time);

/// Nothing can be erased from them, so they go whole.
void remove_moved_aside(const std::filesystem::path& file);

}  // namespace reprise::store
