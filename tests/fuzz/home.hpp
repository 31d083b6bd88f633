// A throw-away home folder for one input.
#pragma once

#include <filesystem>
#include <string_view>

namespace reprise::fuzz {

/// Sets a variable of this process. Reprise takes an empty one as unset.
void set_variable(const char* name, std::string_view value);

/// Empties the environment but for HOME, and moves the process into a git project in that home.
class Home {
 public:
  Home();
  Home(const Home&) = delete;
  Home& operator=(const Home&) = delete;
  Home(Home&&) = delete;
  Home& operator=(Home&&) = delete;
  ~Home();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path project() const { return path_ / "project"; }

  /// `file` is relative to the home. Makes the folders that it needs.
  void write(const std::filesystem::path& file, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path earlier_directory_ = std::filesystem::current_path();
};

}  // namespace reprise::fuzz
