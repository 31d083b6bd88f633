#include "base/secrets/mask.hpp"

#include <ctime>
#include <ostream>

#include <doctest/doctest.h>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "proto/framing.hpp"
#include "proto/json.hpp"

namespace reprise {
namespace {

std::string without_ids(std::string_view masked) {
  return replace_masks(masked, [](std::string_view) { return std::string(mask_stars); });
}

std::string stars_in_text(std::string_view text) {
  const std::string masked = mask_text(text);
  CHECK(mask_text(masked) == masked);
  return without_ids(masked);
}

std::string stars_in_command(std::string_view command) {
  const std::string masked = mask_command(command);
  CHECK(mask_command(masked) == masked);
  return without_ids(masked);
}

void check_masked(std::string_view command, std::string_view expected) {
  CHECK(stars_in_command(command) == expected);
  CHECK(stars_in_command(expected) == expected);
}

TEST_CASE("credentials in a command are masked") {
  check_masked("API_KEY=abc make; export DB_PASSWORD='a b'",
               "API_KEY=*** make; export DB_PASSWORD='***'");
  check_masked("tool --token abc --password=\"a b\" -v", "tool --token *** --password=\"***\" -v");
  check_masked("curl -H 'Authorization: Basic abc' -u me:abc x",
               "curl -H 'Authorization: Basic ***' -u me:*** x");
  check_masked("curl -H \"X-Api-Key: abc\" 'x?token=abc&a=1'",
               "curl -H \"X-Api-Key: ***\" 'x?token=***&a=1'");
  check_masked(R"(curl -d '{"password": "a b"}')", R"(curl -d '{"password": "***"}')");
  check_masked("git clone https://me:a@b@host/repo", "git clone https://me:***@host/repo");
  check_masked("mysql -u me -pabc db", "mysql -u me -p*** db");
  check_masked("aws configure set aws_secret_access_key a/b",
               "aws configure set aws_secret_access_key ***");
  check_masked("echo ghp_0000000000000000 | gh auth login", "echo *** | gh auth login");
  check_masked("cat > .env <<EOF\nabc\nEOF", "cat > .env <<EOF ...");
}

TEST_CASE("field report 50: the signs that tools share") {
  check_masked("export API_KEY_PROD=X", "export API_KEY_PROD=***");
  check_masked("curl -su me:X host", "curl -su me:*** host");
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

TEST_CASE("the last word of a command that logs in or sets a secret is masked") {
  check_masked("cd app && tool login hunter", "cd app && tool login ***");
  check_masked("tool secret set name hunter", "tool secret set name ***");
}

TEST_CASE("in prose, only a located value is masked") {
  CHECK(stars_in_text("Use password: hunter2, then log in.\nAPI_KEY=abc fails") ==
        "Use password: ***, then log in.\nAPI_KEY=*** fails");
  CHECK(stars_in_text("Now run curl -su me:hunter2 https://x.example, or `mysql -phunter2`.") ==
        "Now run curl -su me:*** https://x.example, or `mysql -p***`.");
  CHECK(stars_in_text("Then: echo hunter2 | docker login --password-stdin") ==
        "Then: echo *** | docker login --password-stdin");
  CHECK(stars_in_text("My password is hunter2.") == "My password is ***.");
  CHECK(stars_in_text("<env>TOKEN=hunter2</env>") == "<env>TOKEN=***</env>");
  for (const std::string prose :
       {"Set the token aside - we need it later.", "The password is wrong, so don't log in.",
        "Use git push -u origin main, and make sure that a < b | c = d.",
        "Add a --password flag to the login command"})
    CHECK(stars_in_text(prose) == prose);
  CHECK(stars_in_text(
            "-----BEGIN RSA PRIVATE KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----\nok") ==
        "-----BEGIN RSA PRIVATE KEY-----\n***\n-----END RSA PRIVATE KEY-----\nok");
  for (const char* text : {"Fix the login, and keep the secret out of the token cache.",
                           "auth: handle an expired key"})
    CHECK(stars_in_text(text) == text);
}

std::string filled_with(std::string_view piece, std::size_t size) {
  std::string text;
  while (text.size() < size) text += piece;
  return text;
}

void check_kept(std::string_view text) {
  CHECK(stars_in_text(text) == text);
}

/// `marked` has its credential between « and ».
void check_hidden(std::string_view marked) {
  const std::size_t open = marked.find("«");
  const std::size_t start = open + std::string_view("«").size();
  const std::size_t close = marked.find("»");
  const auto with = [&](std::string_view value) {
    return std::string(marked.substr(0, open))
        .append(value)
        .append(marked.substr(close + std::string_view("»").size()));
  };
  CHECK(stars_in_text(with(marked.substr(start, close - start))) == with("***"));
  check_kept(with("***"));
}

TEST_CASE("a sentence with a telling word stays as it is") {
  check_kept("All tests must pass: never push to main.");
  check_kept("pass: never push to main");
  check_kept("Cookie: the banner must not cover the footer");
  check_kept("Cookie: SameSite=Lax must be set");
  check_kept("Authorization: only admins may delete a project");
  check_kept("Send Authorization: Bearer token");
  check_kept("Fix login(user and don't touch the DB, it's live");
  check_kept("Password: at least 12 characters");
  check_kept("Reset password flow - fix it today");
  check_kept("Fix login so that timeout=30 holds");
  check_kept("The bug was identified by the reviewer, and a row is identified by 'id'");
  check_kept("Make --password optional, and rename --token to --key");
  check_kept("Run git push -u origin main and then mkdir -p build");
  check_kept("Is it a bearer token?");
  check_kept("The key is ed25519 and the token is base64");
  check_kept("It starts with -----BEGIN PRIVATE KEY----- and must not be logged");
  check_kept(R"(On the password page, send "hello" to the server)");
  check_kept("Clone ssh://deployment-user@host/repo");
  check_kept("Build with -Wunused-variable, and use date -u +%Y");
}

TEST_CASE("code and errors with a telling word stay as they are") {
  check_kept("SyntaxError: Unexpected token '}'");
  check_kept("KeyError: 'user_id'");
  check_kept("KeyError('address1')");
  check_kept("--- PASS: TestFoo (0.00s)");
  check_kept("--- FAIL: TestParseHTTP2FrameV3Header (0.00s)");
  check_kept("PASS=3 FAIL=0");
  check_kept("token = next(tokens)");
  check_kept(R"(const token = await getToken("github");)");
  check_kept(R"(password = request.form["password"])");
  check_kept("connect(user=user, password=password)");
  check_kept("self.api_key = api_key");
  check_kept("def login(user: str, password: str) -> Token:");
  check_kept("password: Option<String>,");
  check_kept(R"(name = input("Password: "); print("ok"))");
  check_kept(R"({"password": "Password is required"})");
  check_kept("const STORAGE_KEY = 'theme';");
  check_kept(R"(<li key="item1">)");
  check_kept(R"(setCookie("theme", "dark"))");
  check_kept(R"(Error: secret "db-creds" not found)");
  check_kept("error: --token requires a value");
  check_kept("usage: tool --token TOKEN");
  check_kept("login failed status=401 user=bob");
  check_kept("invalid password: authentication failed for user");
  check_kept(R"(url = f"postgres://{user}:{password}@{host}/db")");
  check_kept("undefined reference to _ZN3foo3BarC1ERKNS_5Baz12E");
  check_kept("self.passphrase = passphrase");
  check_kept("passphrase: Optional[bytes] = None,");
  check_kept("Token: '#d0d0d0',");
  check_kept("EVP_PKEY *d2i_PrivateKey_ex(int type);");
  check_kept("START = '-----BEGIN PRIVATE KEY-----'");
  check_kept("region = ASIA_PACIFIC_REGION");
}

TEST_CASE("a request to pin is not a PIN") {
  check_kept(R"(pin: "Never push to main!")");
  check_kept("pin: Python3.12 only");
  check_kept("  Pin: k8s4ever is the cluster");
  check_kept("unpin: rule2024x");
  check_kept("pin:");
  check_hidden("pin: deploy with API_KEY=«abc» only");
  check_hidden("pin: password: «hunter2»");
  check_hidden("The card's pin: «4821»");
}

TEST_CASE("a credential in prose, code or an error is masked, and nothing else") {
  check_hidden("user: me pass: «hunter2» and go on");
  check_hidden("token: «a8f3k2m9x1»");
  check_hidden("My API key is «9f8e7d6c5b4a3f2e», keep it safe.");
  check_hidden("The password for the staging db is «Tr0ub4dor&3».");
  check_hidden(R"(Log in with password "«swordfish»" first)");
  check_hidden("**Password:** `«swordfish»`");
  check_hidden("db:\n  password: «swordfish»\n  port: 5432");
  check_hidden("password = «swordfish»");
  check_hidden("passphrase: «correct horse battery staple»");
  check_hidden(R"(password: "«hunter2»)");
  check_hidden(R"({"client_secret": "«abcdef»", "id": 1})");
  check_hidden(R"({\"password\": \"«swordfish»\"})");
  check_hidden(R"(export DB_PASSWORD=«a\ b»; make)");
  check_hidden("BORG_PASSPHRASE='«resist the hive»' borg list");
  check_hidden("openssl rsa -passin pass:«swordfish» -in a.pem");
  check_hidden("PRAGMA key = '«swordfish»';");
  check_hidden("STRIPE_KEY=«abc»");
  check_hidden("Server=db;Password=«swordfish»;Database=app");
  check_hidden("GET /x?token=«abc»&a=1 failed");
  check_hidden("Cookie: «theme=dark; sid=a8f3k2m9x1» is what it sends");
  check_hidden("Send Authorization: Basic «dXNlcjpwYXNz» with it");
  check_hidden("Invalid token '«a8f3k2m9x1»'");
  check_hidden(R"(smtp.login("me", "«swordfish»"))");
  check_hidden(R"(get(url, auth=("me", "«swordfish»")))");
  check_hidden(R"(user.setPassword("«swordfish»"))");
  check_hidden("CREATE USER a IDENTIFIED BY '«swordfish»';");
  check_hidden("tool --password «swordfish» -v");
  check_hidden("Try it with --token «hunter2» and tell me");
  check_hidden("Run mysql -p«swordfish» and check the tables");
  check_hidden("gh secret set K --body «swordfish»");
  check_hidden("https://a.example:80,postgres://me:«swordfish»@db/x");
  check_hidden("-----BEGIN PRIVATE KEY-----\n«abc\ndef»\nThat is all of it.");
  check_hidden("token=«" + filled_with("a1B", 900) + "» fails");
}

TEST_CASE("field report 95: other languages, connection strings and lists of arguments") {
  check_hidden("Das Passwort ist «Tanne4711»");
  check_hidden("shop:«swordfish»@tcp(db)/shop");
  check_hidden("run(['mysqldump', '-p«swordfish»'])");
}

TEST_CASE("masking keeps characters whole, wherever they stand") {
  for (const std::string_view line : {"?token=abc123def456", "pw:abc123def456 x",
                                      "curl -u me:abc123def456 https://me:hunter22@host/"}) {
    for (const std::string_view character : {"é", "值", "🔑"}) {
      for (std::size_t at = 0; at <= line.size(); ++at) {
        const std::string text = std::string(line).insert(at, character);
        CAPTURE(text);
        CHECK(is_valid_utf8(mask_text(text)));
        CHECK(is_valid_utf8(mask_command(text)));
      }
    }
  }
  CHECK(stars_in_text("?token值=abc123def456") == "?token***");
}

TEST_CASE("a mask tells its value from another, also after a cut") {
  const std::string masked = mask_text("TOKEN=abc SECRET=abd");
  CHECK(masked == "TOKEN=" + mask_for("abc") + " SECRET=" + mask_for("abd"));
  CHECK(mask_for("abc") != mask_for("abd"));
  CHECK(without_ids(masked.substr(0, masked.size() - 6)) == "TOKEN=*** SECRET=***");
  CHECK(values_masked_by([] { mask_text("TOKEN=abc"); }) == std::vector<std::string>{"abc"});
  CHECK(mask_text("TOKEN=abc", "The file has abc") == "TOKEN=abc");
}

TEST_CASE("masking a long line takes time in proportion to its length") {
  const auto time_for = [](const std::string& text) {
    const std::clock_t start = std::clock();
    CHECK(!mask_text(text).empty());
    return std::clock() - start;
  };
  for (const char* piece : {"https://a.example/b,", "key=", "login(", "send 'a' ",
                            "cookie:", "password for ", "token '", " PRIVATE KEY-----"}) {
    CAPTURE(piece);
    // Quadratic work would take 256 times as long.
    CHECK(time_for(filled_with(piece, 160'000)) <
          64 * time_for(filled_with(piece, 10'000)) + CLOCKS_PER_SEC / 20);
  }
}

struct Errors {
  int leaked = 0;
  int changed = 0;  ///< Of the ordinary rows.
};

/// Half of each file's rows have a credential. They are model-written and model-labelled.
Errors errors_on(const char* file) {
  const std::string rows =
      read_file(fs::path(REPRISE_SOURCE) / "tests/unit/commands" / file, max_message_size);
  Errors errors;
  for (std::string_view rest = rows; !rest.empty();) {
    const json::value row = parse_json(take_line(rest));
    const auto prose = optional_text(member(row, "text"));
    const std::string text(prose ? *prose : text_of(member(row, "command")));
    const std::string masked = prose ? stars_in_text(text) : stars_in_command(text);
    if (const auto secret = optional_text(member(row, "secret"))) {
      errors.leaked += masked.find(*secret) != std::string::npos ? 1 : 0;
    } else {
      errors.changed += masked != (prose ? text : one_line(text)) ? 1 : 0;
    }
  }
  return errors;
}

TEST_CASE("the error rates are no worse than those in docs/measurements.md") {
  const Errors tuning = errors_on("tuning.jsonl");
  CHECK(tuning.leaked == 0);
  CHECK(tuning.changed <= 1);
  const Errors held_out = errors_on("held-out.jsonl");
  CHECK(held_out.leaked <= 2);
  CHECK(held_out.changed == 0);
  const Errors prose = errors_on("held-out-prose.jsonl");
  CHECK(prose.leaked <= 1);
  CHECK(prose.changed == 0);
  const Errors mixed = errors_on("mixed.jsonl");
  CHECK(mixed.leaked <= 2);
  CHECK(mixed.changed == 0);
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
