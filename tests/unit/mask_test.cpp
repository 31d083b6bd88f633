#include "proto/text/mask.hpp"

#include <ostream>

#include <doctest/doctest.h>

namespace reprise {
namespace {

void check_masked(std::string_view command, std::string_view expected) {
  CHECK(mask_command(command) == expected);
  CHECK(mask_command(expected) == expected);
}

TEST_CASE("credentials in a command are masked") {
  check_masked("API_KEY=abc make; export DB_PASSWORD='a b'",
               "API_KEY=*** make; export DB_PASSWORD='***'");
  check_masked("tool --token abc --password=\"a b\" -v", "tool --token *** --password=\"***\" -v");
  check_masked("curl -H 'Authorization: Basic abc' -u me:abc x",
               "curl -H 'Authorization: ***' -u *** x");
  check_masked("curl -H \"X-Api-Key: abc\" 'x?token=abc&a=1'",
               "curl -H \"X-Api-Key: ***\" 'x?token=***&a=1'");
  check_masked(R"(curl -d '{"password": "a b"}')", R"(curl -d '{"password": "***"}')");
  check_masked("git clone https://me:a@b@host/repo", "git clone https://***@host/repo");
  check_masked("mysql -u me -pabc db", "mysql -u me -p*** db");
  check_masked("aws configure set aws_secret_access_key a/b",
               "aws configure set aws_secret_access_key ***");
  check_masked("echo ghp_0000000000000000 | gh auth login", "echo *** | gh auth login");
  check_masked("cat > .env <<EOF\nabc\nEOF", "cat > .env <<EOF ...");
}

TEST_CASE("an ordinary command is left as it is") {
  for (const char* command :
       {"mkdir -p src/auth && grep -rn token src",
        "git show 0123456789abcdef0123456789abcdef01234567",
        "npm i @scope/name https://host/@scope/name", "ssh -p 22 me@host 'ls -a'"}) {
    check_masked(command, command);
  }
}

}  // namespace
}  // namespace reprise
