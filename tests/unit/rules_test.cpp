#include "config/rules.hpp"

#include <string>
#include <string_view>

#include <doctest/doctest.h>

namespace reprise {
namespace {

/// No such folders exist, so each is a project by itself.
constexpr const char* rules_project = "/nowhere/shop";

CallEffects effects_of_command(std::string_view command) {
  static constexpr Tool shell{"sh", ToolRole::shell, "command"};
  return CallEffects({&shell, {rules_project, "/nowhere"}, command});
}

}  // namespace

TEST_CASE("a pattern matches a program that the command line may start") {
  for (const char* command : {"git push",
                              "git  push origin main",
                              "cd x && git push",
                              "FOO=1 git -C x push",
                              "bash -lc \"git push\"",
                              "bash -euo pipefail -c 'make; git push'",
                              "/usr/bin/git push",
                              "git -c a=b --no-pager push",
                              "false || (git push &)",
                              "yes | git push 2>&1 | tail",
                              "sudo -u me env -u X timeout -s KILL 9 git push",
                              "if git push; then :; fi",
                              "out=$(git push)",
                              "echo \"said $(git push)\"",
                              "echo `git push`",
                              "eval 'git push'",
                              "command git push",
                              "echo o | xargs -n 1 git push",
                              "git \"push\"",
                              "git \\\n push",
                              "for r in a b; do git push $r; done",
                              "cat <<EOF\nx\nEOF\ngit push",
                              "git push\r\n"}) {
    INFO(command);
    CHECK(effects_of_command(command).starts("git push*"));
  }
  for (const char* command :
       {"echo \"git push\"", "echo git push", "echo '$(git push)'", "git status # git push",
        "git commit -m 'then git push'", "git stash push", "git --no-pager stash push",
        "git -C push status", "cat <<EOF\ngit push\nEOF", "grep -r 'git push' .", "legit push",
        "git commit -m \"$(cat <<'EOF'\nDo not\ngit push\nEOF\n)\"", "command -v git push", ""}) {
    INFO(command);
    CHECK_FALSE(effects_of_command(command).starts("git push*"));
  }
}

TEST_CASE("a pattern may name a wrapper, a script, options, or only the first words") {
  CHECK(effects_of_command("sudo rm x").starts("sudo *"));
  CHECK(effects_of_command("npx prisma migrate").starts("npx prisma*"));
  CHECK(effects_of_command("sh scripts/deploy.sh prod").starts("./scripts/deploy.sh"));
  CHECK(effects_of_command("kubectl -n prod delete pod").starts("kubectl delete"));
  CHECK(effects_of_command("git push origin --force").starts("git push *--force"));
  CHECK_FALSE(effects_of_command("git branch -d old").starts("git branch -D*"));
  CHECK_FALSE(effects_of_command("rmdir x").starts("rm"));
}

TEST_CASE("a path's pattern is as in .gitignore, and sees the usual commands that edit") {
  const auto changes = [](std::string_view command, std::string_view pattern) {
    return effects_of_command(command).changes(pattern, rules_project);
  };
  for (const char* command :
       {"echo x > db/migrations/1.sql", "cd db && sed -i s/a/b/ migrations/old/1",
        "rm -r db/migrations", "git mv db/migrations/1.sql x", "cp a ~/shop/x/../db/migrations/",
        "> db/migrations/1.sql", "cat a | tee -a db/migrations/*.sql"}) {
    INFO(command);
    CHECK(changes(command, "db/migrations/**"));
  }
  for (const char* command :
       {"cat db/migrations/1.sql", "cp db/migrations/1.sql x", "rm db/migrations.md",
        "rm old/db/migrations/1.sql", "rm ../other/db/migrations/1.sql"}) {
    INFO(command);
    CHECK_FALSE(changes(command, "db/migrations/**"));
  }
  CHECK(changes("rm a/b/yarn.lock", "*.lock"));
  CHECK(changes("rm a/vendor/b", "vendor/"));
  CHECK(changes("rm ../.bashrc", "~/.bashrc"));
  CHECK(changes("rm Makefile", "/Makefile"));
  CHECK_FALSE(changes("rm src/a/b.c", "src/*.c"));
}

}  // namespace reprise
