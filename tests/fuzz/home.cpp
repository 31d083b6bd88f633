#include "tests/fuzz/home.hpp"

#include <cstdlib>
#include <string>

#include "base/os/file.hpp"

namespace reprise::fuzz {
namespace {

fs::path make_folder() {
  static const fs::path temporary = fs::canonical(fs::temp_directory_path());  // TMPDIR will go.
  std::string folder = temporary / "reprise-fuzz-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) throw FileError(folder);
  return folder;
}

}  // namespace

void set_variable(const char* name, std::string_view value) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): a daemon's thread works only while a client waits.
  ::setenv(name, std::string(value).c_str(), 1);
}

Home::Home() : path_(make_folder()) {
  ::clearenv();  // NOLINT(concurrency-mt-unsafe): no daemon runs yet.
  set_variable("HOME", path_.native());
  fs::create_directories(project() / ".git");
  fs::current_path(project());
}

Home::~Home() {
  std::error_code ignored;
  fs::current_path(earlier_directory_, ignored);
  fs::remove_all(path_, ignored);
}

void Home::write(const fs::path& file, std::string_view bytes) const {
  create_private_folders((path_ / file).parent_path());
  replace_file(path_ / file, bytes, private_file);
}

}  // namespace reprise::fuzz
