#include "daemon/skills/terms.hpp"

#include <libstemmer.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <unordered_set>
#include <utility>

#include "base/text/utf8.hpp"

namespace reprise {
namespace {

/// Words that say nothing of a topic, as they are after folding. English comes first, then the
/// commonest of German, French, Spanish, Portuguese and Russian.
constexpr std::string_view stop_words =
    "a about above after again against all almost already also although always am an and "
    "another any anyone anything are aren around as at be because been before being below "
    "between both but by can cannot could couldn did didn do does doesn doing don done down "
    "during each either else etc even ever every everyone everything few for from further had "
    "hadn has hasn have haven having he hello her here hers hi him his how however i if in "
    "instead into is isn it its itself just let lets ll may maybe me might more most much must "
    "my myself no nor not nothing now of off ok okay on once one only onto or other others our "
    "ours out over own per please quite rather re really same shall she should shouldn since so "
    "some someone something still such sure than thank thanks that the their theirs them then "
    "there these they this those though through to too under until up upon us use used uses "
    "using ve very via vs want wants was wasn we were weren what whatever when where whether "
    "which while who whom whose why will with within without won would wouldn yeah yes yet you "
    "your yours help need needs "
    "al das de dem den der des du ein eine einen el en es est et fur ich il ist je la las le "
    "les los mit nicht para por pour que sur um uma un una und une von zu для из или как мне на "
    "не по что это ";

/// Words that turn up in talk with a coding agent whatever the topic. A catalog cannot teach this:
/// among a few dozen descriptions, "fix" is as rare as "hypothesis".
constexpr std::string_view everyday_words =
    "actually add ahead answer app apply argument array ask back bad best better big book "
    "branch break bring broken bug build call case change check class clean code come command "
    "commit compile complex config console continue copy crash create current data day debug "
    "default delete different directory draft early easy edit empty end error example exception "
    "exist expect explain fail failure field file find fine first fix flag folder follow friday "
    "full function generate get give go good great handle happen high hour idea implement "
    "import include index input install issue keep know large last later leave like line list "
    "little load log long look low main make many match mean merge message method minute miss "
    "module monday month move name new next note null number object old open option order "
    "output page parse part pass path people pick place plan point print problem produce "
    "project property provide pull push put query question quick read ready real recommend "
    "remove rename replace request result return right run saturday save say script second see "
    "send server service session set short show simple single small solution source start state "
    "step stop string suggest sunday switch table take talk team tell test text thing think "
    "three thursday time today tomorrow try tuesday turn two type undefined unit unknown update "
    "user value variable version wait way wednesday week work write wrong year ";

/// Chinese particles and pronouns. They part words much as a space would.
constexpr std::u32string_view han_stop_characters = U"的了吗嗎呢吧我你您请請帮幫把这這那是和与與或";

/// The plain letter for each code point from U+00C0, and from U+1EA0. A dot where there is none.
constexpr std::string_view plain_latin =
    "aaaaaa.ceeeeiiiidnooooo.ouuuuy..aaaaaa.ceeeeiiiidnooooo.ouuuuy.y"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll"
    "lllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzz."
    "................................oo.............uu";
constexpr std::string_view plain_vietnamese =
    "aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeeeeeeeeeeeiiiioooooooooooooooooooo"
    "oooouuuuuuuuuuuuuuyyyyyyyy";

/// Anything longer is a hash or an encoded blob.
constexpr std::size_t longest_word = 64;

/// Pairs overlap, so a word yields several, and many straddle two words.
constexpr double character_pair_weight = 0.75;

enum class Writing : std::uint8_t { separator, accent, spaced, unspaced };

constexpr bool in_block(char32_t c, char32_t first, char32_t last) {
  return c >= first && c <= last;
}

constexpr bool is_hiragana(char32_t c) {
  return in_block(c, 0x3041, 0x309F);
}

char32_t fold_greek(char32_t c) {
  constexpr std::u32string_view marked = U"ΆΈΉΊΌΎΏάέήίόύώϊϋΐΰς";
  constexpr std::u32string_view plain = U"αεηιουωαεηιουωιυιυσ";
  if (const std::size_t at = marked.find(c); at != std::u32string_view::npos) return plain[at];
  return in_block(c, U'Α', U'Ω') ? c + 0x20 : c;
}

char32_t fold_cyrillic(char32_t c) {
  if (c == U'Ё' || c == U'ё') return U'е';
  if (c < 0x410) return c + 0x50;
  if (c < 0x430) return c + 0x20;
  return in_block(c, 0x48A, 0x4BF) ? c | 1U : c;
}

/// Drops case, accent and width. The C library's answer would depend on the locale.
char32_t fold_letter(char32_t c) {
  if (in_block(c, 0xFF01, 0xFF5E)) c -= 0xFEE0;
  if (c < 0xC0) return in_block(c, 'A', 'Z') ? c + 0x20 : c;
  if (c == U'Æ' || c == U'Þ') return c + 0x20;
  if (c == U'Œ') return U'œ';
  if (in_block(c, U'Ș', U'ț')) return c < U'Ț' ? 's' : 't';
  if (in_block(c, 0x386, 0x3CE)) return fold_greek(c);
  if (in_block(c, 0x400, 0x4FF)) return fold_cyrillic(c);
  if (in_block(c, 0x531, 0x556)) return c + 0x30;  // Armenian
  char plain = '.';
  if (c - 0xC0 < plain_latin.size()) plain = plain_latin[c - 0xC0];
  if (c - 0x1EA0 < plain_vietnamese.size()) plain = plain_vietnamese[c - 0x1EA0];
  return plain == '.' ? c : static_cast<unsigned char>(plain);
}

/// `c` is folded.
Writing writing_of(char32_t c) {
  if (c < 0xC0) {
    return in_block(c, 'a', 'z') || in_block(c, '0', '9') ? Writing::spaced : Writing::separator;
  }
  struct Block {
    char32_t first;
    char32_t last;
    Writing writing;
  };
  // The first block that holds a code point decides.
  static constexpr auto blocks = std::to_array<Block>({
      {0x00D7, 0x00D7, Writing::separator},   // multiplication sign
      {0x00F7, 0x00F7, Writing::separator},   // division sign
      {0x0300, 0x036F, Writing::accent},      // combining marks
      {0x05B0, 0x05BD, Writing::accent},      // Hebrew vowel points
      {0x060C, 0x061F, Writing::separator},   // Arabic punctuation
      {0x064B, 0x065F, Writing::accent},      // Arabic vowel marks
      {0x0964, 0x0965, Writing::separator},   // Indic full stops
      {0x0E00, 0x0EFF, Writing::unspaced},    // Thai, Lao
      {0x00C0, 0x1FFF, Writing::spaced},      // the alphabets
      {0x30FB, 0x30FB, Writing::separator},   // katakana middle dot
      {0x3041, 0x30FF, Writing::unspaced},    // kana
      {0x3400, 0x9FFF, Writing::unspaced},    // Han
      {0xAC00, 0xD7A3, Writing::unspaced},    // Hangul, whose particles join the word
      {0xF900, 0xFAFF, Writing::unspaced},    // Han
      {0xFF66, 0xFF9F, Writing::unspaced},    // half-width kana
      {0x20000, 0x323AF, Writing::unspaced},  // Han
  });
  if (han_stop_characters.find(c) != std::u32string_view::npos) return Writing::separator;
  for (const Block& block : blocks) {
    if (in_block(c, block.first, block.last)) return block.writing;
  }
  return Writing::separator;
}

/// A Snowball stemmer. It works in a buffer of its own, so threads cannot share one.
class Stemmer {
 public:
  explicit Stemmer(const char* language)
      : stemmer_(sb_stemmer_new(language, "UTF_8"), sb_stemmer_delete) {
    if (!stemmer_) throw std::bad_alloc();
  }

  std::string stem(std::string_view word) {
    const std::vector<sb_symbol> symbols(word.begin(), word.end());
    const sb_symbol* result =
        sb_stemmer_stem(stemmer_.get(), symbols.data(), static_cast<int>(symbols.size()));
    if (result == nullptr) throw std::bad_alloc();
    return {result, result + sb_stemmer_length(stemmer_.get())};
  }

 private:
  std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer_;
};

/// Each word of `list` is followed by a space.
std::unordered_set<std::string> word_set(std::string_view list) {
  std::unordered_set<std::string> words;
  for (; !list.empty(); list.remove_prefix(list.find(' ') + 1)) {
    words.emplace(list.substr(0, list.find(' ')));
  }
  return words;
}

bool is_stop_word(const std::string& word) {
  static const auto words = word_set(stop_words);
  return words.contains(word);
}

bool is_everyday_stem(const std::string& stem) {
  static const auto stems = [] {
    Stemmer english("english");
    std::unordered_set<std::string> result;
    for (const std::string& word : word_set(everyday_words)) result.insert(english.stem(word));
    return result;
  }();
  return stems.contains(stem);
}

/// Snowball leaves the "s" on a word with no vowel, such as "PRDs".
bool is_plural_acronym(std::u32string_view word) {
  return word.size() > 3 && word.back() == 's' &&
         word.find_first_of(U"aeiouy") == std::u32string_view::npos;
}

std::string utf8_of_run(std::u32string_view run) {
  std::string text;
  for (const char32_t c : run) append_utf8(text, c);
  return text;
}

/// Gathers runs of one kind of writing and turns each into terms.
class TermReader {
 public:
  void add(char32_t raw) {
    const char32_t c = fold_letter(raw);
    const Writing writing = extends_language_name(c) ? Writing::spaced : writing_of(c);
    if (writing == Writing::accent) return;
    if (writing != writing_) end_run();
    writing_ = writing;
    if (c == U'ß') {
      run_ += U"ss";
    } else if (writing != Writing::separator) {
      run_ += c;
    }
  }

  std::vector<Term> finish() {
    end_run();
    return std::move(terms_);
  }

 private:
  /// C++, C# and F# would otherwise be lone letters, which are dropped.
  [[nodiscard]] bool extends_language_name(char32_t c) const {
    return (c == '+' && (run_ == U"c" || run_ == U"c+")) ||
           (c == '#' && (run_ == U"c" || run_ == U"f"));
  }

  void end_run() {
    if (writing_ == Writing::spaced) add_word(run_);
    if (writing_ == Writing::unspaced) add_character_pairs(run_);
    run_.clear();
  }

  void add_word(std::u32string_view run) {
    if (run.size() < 2 || run.size() > longest_word) return;
    if (run.find_first_not_of(U"0123456789") == std::u32string_view::npos) return;
    std::string word = utf8_of_run(run);
    if (is_stop_word(word)) return;
    if (is_plural_acronym(run)) word.pop_back();
    std::string stem = (in_block(run.front(), U'а', U'я') ? russian_ : english_).stem(word);
    const double weight = is_everyday_stem(stem) ? everyday_weight : 1.0;
    terms_.push_back({.text = std::move(stem), .weight = weight});
  }

  void add_character_pairs(std::u32string_view run) {
    if (run.size() == 1 && !is_hiragana(run.front())) {
      terms_.push_back({.text = utf8_of_run(run), .weight = everyday_weight});
    }
    for (; run.size() >= 2; run.remove_prefix(1)) {
      // Japanese writes its grammar in hiragana.
      if (is_hiragana(run[0])) continue;
      terms_.push_back({.text = utf8_of_run(run.substr(0, 2)),
                        .weight = is_hiragana(run[1]) ? everyday_weight : character_pair_weight});
    }
  }

  Stemmer english_{"english"};
  Stemmer russian_{"russian"};
  Writing writing_ = Writing::separator;
  std::u32string run_;
  std::vector<Term> terms_;
};

}  // namespace

std::vector<Term> terms_of(std::string_view text) {
  TermReader reader;
  for_each_code_point(text, [&](CodePoint point, std::string_view) { reader.add(point.value); });
  return reader.finish();
}

}  // namespace reprise
