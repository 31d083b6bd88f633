#include "daemon/skills/matcher.hpp"

#include <array>
#include <ostream>

#include <doctest/doctest.h>

#include "daemon/skills/terms.hpp"

namespace reprise {
namespace {

constexpr auto match_documents = std::to_array<MatchDocument>({
    {"pdf-forms", "Fills in PDF forms and extracts their tables. Use for scanned invoices."},
    {"release-notes", "Writes release notes and a changelog from merged commits."},
    {"sourdough", "Plans a baking schedule for bread: hydration, proofing and oven heat."},
    {"flaky-hunter", "Finds why a test fails at random, by bisecting seeds and fixing races."},
    {"zh", "撰写产品需求文档，整理用户故事"},
    {"ja", "会議の議事録を作成します"},
    {"ko", "데이터베이스 스키마를 설계합니다"},
    {"ru", "Проверка договоров аренды"},
});

/// "a b "
std::string matched_names(const std::vector<Match>& matches) {
  std::string names;
  for (const Match& each : matches) names.append(match_documents.at(each.document).name) += ' ';
  return names;
}

std::string suggested_for(std::string_view text) {
  return matched_names(Matcher(match_documents).suggest(text));
}

std::string joined_terms(std::string_view text) {
  std::string joined;
  for (const Term& term : terms_of(text)) joined += term.text + ' ';
  return joined;
}

TEST_CASE("terms are stems, without stop words, numbers or lone letters") {
  CHECK(joined_terms("Please, I'm extracting the 12 Tables!") == "extract tabl ");
  CHECK(joined_terms("pdf-forms release_notes PRDs") == "pdf form releas note prd ");
  CHECK(joined_terms("C++ or C# on k8s") == "c++ c# k8s ");
  CHECK(joined_terms(std::string(500, 'x')).empty());
}

TEST_CASE("terms ignore case, accents and width") {
  CHECK(joined_terms("RÉSUMÉ Straße Łódź Việt") == joined_terms("resume strasse lodz viet"));
  CHECK(joined_terms("re\u0301sume\u0301") == joined_terms("résumé"));
  CHECK(joined_terms("ＰＤＦ") == "pdf ");
  CHECK(joined_terms("ΈΛΕΓΧΟΣ") == joined_terms("έλεγχος"));
  CHECK(joined_terms("ОТЧЁТЫ") == joined_terms("отчет"));
}

TEST_CASE("scripts without spaces give pairs of characters") {
  CHECK(joined_terms("需求文档") == "需求 求文 文档 ");
  CHECK(joined_terms("我的PDF文件。图") == "pdf 文件 图 ");
  CHECK(joined_terms("してください").empty());
}

TEST_CASE("symbols and ill-formed bytes separate terms") {
  CHECK(joined_terms("oven\xFF\xC3pdf—bread🍞heat") == "oven pdf bread heat ");
}

TEST_CASE("a request that fits a skill gets it suggested") {
  CHECK(suggested_for("extract the table from this scanned invoice") == "pdf-forms ");
  CHECK(suggested_for("sourdough") == "sourdough ");
  CHECK(suggested_for("请帮我写一份产品需求文档") == "zh ");
  CHECK(suggested_for("昨日の会議の議事録をまとめてください") == "ja ");
  CHECK(suggested_for("데이터베이스 스키마 설계해줘") == "ko ");
  CHECK(suggested_for("проверка договора аренды") == "ru ");
}

TEST_CASE("everyday talk and a chance word get no suggestion") {
  for (const std::string_view text :
       {"", "yes go on", "fix the failing test", "merge it and commit", "my oven is broken",
        "今天天气怎么样"}) {
    CAPTURE(text);
    CHECK(suggested_for(text).empty());
  }
}

TEST_CASE("a large catalog takes more than two shared words, unless they are the request") {
  std::vector<MatchDocument> documents(match_documents.begin(), match_documents.end());
  documents.resize(400, {.name = "filler", .description = "Paints the kitchen walls"});
  const Matcher large(documents);

  CHECK(suggested_for("the bread oven") == "sourdough ");
  CHECK(large.suggest("the bread oven").empty());
  CHECK(matched_names(large.rank("the bread oven")) == "sourdough ");
  CHECK(large.suggest("the sourdough kitchen").empty());

  CHECK(matched_names(large.suggest("sourdough")) == "sourdough ");
  CHECK(matched_names(large.suggest("write release notes")) == "release-notes ");
  CHECK(matched_names(large.suggest("extract the table from this scanned invoice")) ==
        "pdf-forms ");
  CHECK(matched_names(large.suggest("请帮我写一份产品需求文档")) == "zh ");
}

TEST_CASE("ranking has no cut-off, and puts the best first") {
  const Matcher matcher(match_documents);
  CHECK(matched_names(matcher.rank("oven")) == "sourdough ");
  CHECK(matched_names(matcher.rank("a PDF of the release notes")) == "release-notes pdf-forms ");
  CHECK(matcher.rank("zebra").empty());
  CHECK(Matcher({}).rank("oven").empty());
  CHECK(Matcher({}).suggest("oven").empty());
}

TEST_CASE("at most five skills are suggested, and equals keep their order") {
  const std::vector<MatchDocument> twins(8, match_documents[2]);
  const Matcher matcher(twins);
  const std::vector<Match> matches = matcher.suggest("sourdough bread hydration");
  REQUIRE(matches.size() == 5);
  for (std::size_t i = 0; i < matches.size(); ++i) CHECK(matches[i].document == i);
  CHECK(matcher.rank("sourdough bread hydration").size() == 8);
}

TEST_CASE("a matcher outlives the text that it was made from") {
  std::string description = "Tunes harpsichords and clavichords";
  const Matcher matcher(std::array{MatchDocument{"tuner", description}});
  description.assign(description.size(), 'x');
  CHECK(matcher.suggest("tune my harpsichord").size() == 1);
}

TEST_CASE("only the ends of a huge request are read") {
  const std::string paste(500'000, '.');
  CHECK(suggested_for("sourdough bread" + paste) == "sourdough ");
  CHECK(suggested_for(paste + "sourdough bread") == "sourdough ");
  CHECK(suggested_for(paste + "sourdough bread" + paste).empty());
}

}  // namespace
}  // namespace reprise
