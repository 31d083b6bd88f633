#include "base/text/folding.hpp"

#include <array>
#include <random>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include "base/text/utf8.hpp"

namespace reprise {

TEST_CASE("a text is held whatever its letter case and normal form") {
  CHECK(holds("Проект Ромашка", "ромашка"));
  CHECK(holds("ΟΔΌΣ", "οδός"));
  CHECK(holds("Straße", "STRASSE"));
  CHECK(holds("İstanbul, Iğdır", "istanbul, ığdır"));
  CHECK(holds("Cafe\u0301", "CAF\u00C9"));
  CHECK(holds("Caf\u00E9", "cafe\u0301"));
  CHECK(holds("\u1112\u1161\u11AB", "\uD55C"));
  CHECK(holds("ＡＰＩ ﾃﾞｰﾀ", "api データ"));
  CHECK_FALSE(holds("мой", "мои"));
  CHECK_FALSE(holds("Cafe\u0301", "cafe"));
}

TEST_CASE("where a script has no spaces, a word may stand between those that are sought") {
  CHECK(holds("数据库连接超时", "数据库超时"));
  CHECK(holds("数据库超级连接超时", "数据库超时"));
  CHECK(holds("データベースの接続エラー", "データベースエラー"));
  CHECK_FALSE(holds("数学依据", "数据"));
  CHECK_FALSE(holds("数据库。请求超时", "数据库超时"));
  CHECK_FALSE(holds("数据库很好但是网络连接超时", "数据库超时"));
  CHECK_FALSE(holds("database connection timeout", "database timeout"));
}

TEST_CASE("replacing leaves the rest of a text as it was") {
  CHECK(with_replaced("Größe: РОМАШКА, ﬁne ромашка!", "Ромашка", "_") == "Größe: _, ﬁne _!");
  CHECK(with_replaced("一 数据库连接超时 二", "数据库超时", "_") == "一 _ 二");
  CHECK(with_replaced("Maß", "s", "_") == "Ma_");
  CHECK(with_replaced("any", "", "_") == "any");
}

TEST_CASE("after replacing, no text holds the part, and each is still UTF-8") {
  static constexpr auto pieces =
      std::to_array<std::string_view>({"a", "S", "ß", "ﬃ", "e", "\u0301", "É", "İ", "ı", " ", "数",
                                       "据", "Ж", "한", "…", "\u200D"});
  // NOLINTNEXTLINE(*-msc*, *-random-generator-seed): the same series on every run.
  std::mt19937 random(23);
  const auto text_of_length = [&](unsigned length) {
    std::string text;
    for (; length > 0; --length) text += pieces.at(random() % pieces.size());
    return text;
  };
  for (int round = 0; round < 3000; ++round) {
    const std::string text = text_of_length(40);
    const std::string part = text_of_length(round % 2 == 0 ? 1 : 2);
    const std::string rest = with_replaced(text, part, "\n");
    INFO(text, " without ", part);
    REQUIRE(is_valid_utf8(rest));
    REQUIRE_FALSE(holds(rest, part));
    REQUIRE((rest == text) == !holds(text, part));
  }
}

}  // namespace reprise
