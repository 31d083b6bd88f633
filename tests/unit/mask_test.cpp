#include "proto/text/mask.hpp"

#include <ostream>

#include <doctest/doctest.h>

#include "proto/framing.hpp"
#include "proto/json.hpp"
#include "proto/os/file.hpp"
#include "proto/text/lines.hpp"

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

TEST_CASE("field report 50: the signs that tools share") {
  check_masked("export API_KEY_PROD=X", "export API_KEY_PROD=***");
  check_masked("curl -su me:X host", "curl -su *** host");
  check_masked("echo X | docker login --password-stdin",
               "echo *** | docker login --password-stdin");
  check_masked("echo X \\\n  | docker login --password-stdin", "echo *** \\ ...");
  check_masked(R"(psql -c "ALTER USER a WITH PASSWORD 'X'")",
               R"(psql -c "ALTER USER a WITH PASSWORD '***'")");
  check_masked(R"(mysql -e "CREATE USER a IDENTIFIED BY 'X''Y'")",
               R"(mysql -e "CREATE USER a IDENTIFIED BY '***'")");
  check_masked("gh secret set K --body X", "gh secret set K --body ***");
  check_masked(R"(PASSWORD="a\"X" make)", R"(PASSWORD="***" make)");
  check_masked(R"(PASSWORD=a\ X make)", "PASSWORD=*** make");
  check_masked(R"(ssh db "sh -c 'mysql -pX'")", R"(ssh db "sh -c 'mysql -p***'")");
  check_masked("echo X | sudo -S ls", "echo *** | sudo -S ls");
  check_masked("echo X > ~/.vault-token", "echo *** > ~/.vault-token");
}

TEST_CASE("of a command whose credential cannot be located, only the program stays") {
  check_masked("cd app && tool login hunter", "tool ...");
  check_masked("tool secret set name hunter", "tool ...");
}

TEST_CASE("in prose, only a located value is masked") {
  CHECK(mask_text("Use password: hunter2, then log in.\nAPI_KEY=abc fails") ==
        "Use password: ***, then log in.\nAPI_KEY=*** fails");
  CHECK(mask_text("Now run curl -su me:hunter2 https://x.example, or `mysql -phunter2`.") ==
        "Now run curl -su *** https://x.example, or `mysql -p***`.");
  CHECK(mask_text("Then: echo hunter2 | docker login --password-stdin") ==
        "Then: echo *** | docker login --password-stdin");
  CHECK(mask_text("My password is hunter2.") == "My password is ***.");
  for (const std::string prose :
       {"Set the token aside - we need it later.", "The password is wrong, so don't log in.",
        "Use git push -u origin main, and make sure that a < b | c = d.",
        "Add a --password flag to the login command"})
    CHECK(mask_text(prose) == prose);
  CHECK(mask_text("-----BEGIN RSA PRIVATE KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----\nok") ==
        "-----BEGIN RSA PRIVATE KEY-----\n***\n-----END RSA PRIVATE KEY-----\nok");
  for (const char* text : {"Fix the login, and keep the secret out of the token cache.",
                           "auth: handle an expired key"})
    CHECK(mask_text(text) == text);
}

struct Errors {
  int leaked = 0;
  int changed = 0;  ///< Of the ordinary commands.
};

/// Half of each file's commands have a credential. They are model-written and model-labelled.
Errors errors_on(const char* file) {
  const std::string rows =
      read_file(fs::path(REPRISE_SOURCE) / "tests/unit/commands" / file, max_message_size);
  Errors errors;
  for (std::string_view rest = rows; !rest.empty();) {
    const json::value row = parse_json(take_line(rest));
    const std::string_view command = text_of(member(row, "command"));
    const std::string masked = mask_command(command);
    if (const auto secret = optional_text(member(row, "secret"))) {
      errors.leaked += masked.find(*secret) != std::string::npos ? 1 : 0;
    } else {
      errors.changed += masked != one_line(command) ? 1 : 0;
    }
  }
  return errors;
}

TEST_CASE("the error rates are those in docs/pins.md") {
  const Errors tuning = errors_on("tuning.jsonl");
  CHECK(tuning.leaked == 0);
  CHECK(tuning.changed == 1);
  const Errors held_out = errors_on("held-out.jsonl");
  CHECK(held_out.leaked == 6);
  CHECK(held_out.changed == 2);
}

TEST_CASE("an ordinary command is left as it is") {
  for (const char* command :
       {"mkdir -p src/auth && grep -rn token src",
        "git show 0123456789abcdef0123456789abcdef01234567",
        "npm i @scope/name https://host/@scope/name", "ssh -p 22 me@host 'ls -a'",
        "git checkout -b fix/login", "git commit -m 'fix login: reset password page'",
        "docker login -u me example.com", "sudo -u app mkdir -p logs", "npm run test:auth",
        "mysql -u root -p shop"}) {
    check_masked(command, command);
  }
}

}  // namespace
}  // namespace reprise
