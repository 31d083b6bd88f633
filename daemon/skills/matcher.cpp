#include "daemon/skills/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "base/text/digest.hpp"
#include "daemon/skills/terms.hpp"

namespace reprise {
namespace {

// The numbers were fitted together. After a change, measure with tests/bench/matching.js.

constexpr std::size_t most_suggestions = 5;
/// People put their request before or after what they paste.
constexpr std::size_t bytes_read_at_each_end = 2048;

constexpr double bm25_k1 = 1.2;
constexpr double bm25_b = 0.6;
/// Fixed, and not the catalog's mean, so that a skill's score depends less on its neighbours.
constexpr double usual_description_terms = 40;
/// A description opens with what the skill does, and often closes with what it is not for.
constexpr double fading_per_term = 0.02;
constexpr double phrase_weight = 0.25;
/// Imagined extra documents, without which two uses among five would make a term look common.
constexpr double unseen_documents = 20;
/// One shared word is often chance, so the strongest term gives up this much of its part.
constexpr double strongest_term_discount = 0.6;
/// It is less likely to be chance when the request has a word of the skill's name.
constexpr double discount_when_named = 0.4;
/// Beyond this weight of terms, a request shares words with everything by length alone.
constexpr double usual_request_weight = 12;
/// A suggestion takes more than one shared word, unless that word all but names the skill.
constexpr double least_shared_weight = 1.5;
constexpr std::size_t most_holders_of_a_name = 2;

/// In a large catalog, some skill has two words of almost any request. Between these sizes
/// the demands rise to the two that follow, which give up recall for silence.
constexpr double uncrowded_documents = 70;
constexpr double crowded_documents = 100;
constexpr double crowded_shared_weight = 2.5;
constexpr double crowded_cut_off = 0.85;
/// A short request cannot meet them. It is spared if a skill has this share of it, partly by name.
constexpr double nearly_all_of_a_request = 0.7;

std::vector<Term> terms_at_ends(std::string_view text) {
  if (text.size() <= 2 * bytes_read_at_each_end) return terms_of(text);
  std::vector<Term> terms = terms_of(text.substr(0, bytes_read_at_each_end));
  std::ranges::move(terms_of(text.substr(text.size() - bytes_read_at_each_end)),
                    std::back_inserter(terms));
  return terms;
}

std::vector<Term> phrases_of(std::span<const Term> terms) {
  std::vector<Term> phrases;
  for (std::size_t i = 1; i < terms.size(); ++i) {
    phrases.push_back({.text = terms[i - 1].text + ' ' + terms[i].text,
                       .weight = std::max(terms[i - 1].weight, terms[i].weight)});
  }
  return phrases;
}

std::vector<Term> distinct_terms(std::vector<Term> terms) {
  std::ranges::sort(terms, {}, &Term::text);
  terms.erase(std::ranges::unique(terms, {}, &Term::text).begin(), terms.end());
  return terms;
}

/// IDF, scaled so that a term of one document has 1 in a catalog of any size.
double rarity(std::size_t holders, std::size_t documents) {
  const auto idf = [all = static_cast<double>(documents) + unseen_documents](double some) {
    return std::log((all + 1) / (some + 0.5));
  };
  return idf(static_cast<double>(holders)) / idf(1);
}

/// A large catalog knows more of any request's words, which lifts every score. The line was fitted
/// to catalogs of 5, 68 and 439 skills, and is not carried far past them.
double suggestion_cut_off(std::size_t documents) {
  return 0.545 + 0.00014 * std::min(static_cast<double>(documents), 500.0);
}

/// From 0 to 1: how far the demands of a crowded catalog apply.
double crowding_of(std::size_t documents) {
  const double size =
      std::clamp(static_cast<double>(documents), uncrowded_documents, crowded_documents);
  return std::log(size / uncrowded_documents) / std::log(crowded_documents / uncrowded_documents);
}

bool is_better_match(const Match& a, const Match& b) {
  return a.score != b.score ? a.score > b.score : a.document < b.document;
}

}  // namespace

Matcher::Matcher(std::span<const MatchDocument> documents) : size_(documents.size()) {
  for (std::size_t i = 0; i < size_; ++i) index_document(i, documents[i]);
  postings_.shrink_to_fit();
  std::ranges::sort(postings_, {}, &Posting::term);
  for (auto next = postings_.begin(); next != postings_.end();) {
    const auto holders =
        std::ranges::equal_range(next, postings_.end(), next->term, {}, &Posting::term);
    const double factor = rarity(holders.size(), size_);
    for (Posting& posting : holders) posting.weight *= factor;
    next = holders.end();
  }
}

void Matcher::index_document(std::size_t number, const MatchDocument& document) {
  const std::vector<Term> name = terms_at_ends(document.name);
  const std::vector<Term> description = terms_at_ends(document.description);

  std::map<std::string, Posting> found;
  double length = 0;
  for (const Term& term : description) {
    found[term.text].weight += 1 / (1 + fading_per_term * length);
    length += 1;
  }
  for (const Term& term : name) {
    Posting& posting = found[term.text];
    posting.weight += 1;
    posting.in_name = true;
  }
  const double saturation = bm25_k1 * (1 - bm25_b + bm25_b * length / usual_description_terms);
  for (auto& [term, posting] : found) {
    posting.weight *= (1 + bm25_k1) / (posting.weight + saturation);
  }
  for (const Term& phrase : phrases_of(name)) found[phrase.text].weight = phrase_weight;
  for (const Term& phrase : phrases_of(description)) found[phrase.text].weight = phrase_weight;

  for (auto& [term, posting] : found) {
    posting.term = digest(term);
    posting.document = static_cast<std::uint32_t>(number);
    postings_.push_back(posting);
  }
}

std::vector<Matcher::Evidence> Matcher::weigh(std::string_view text) const {
  std::vector<Evidence> evidence(size_);
  const auto credit = [&](const Term& term, bool is_phrase) {
    const auto holders = std::ranges::equal_range(postings_, digest(term.text), {}, &Posting::term);
    for (const Posting& posting : holders) {
      Evidence& each = evidence[posting.document];
      const double part = term.weight * posting.weight;
      each.score += part;
      each.strongest = std::max(each.strongest, part);
      if (is_phrase) continue;
      each.shared += term.weight;
      if (term.weight <= everyday_weight) continue;
      each.topical = true;
      each.in_name = each.in_name || posting.in_name;
      if (posting.in_name && holders.size() <= most_holders_of_a_name) each.named = true;
    }
    return !holders.empty();
  };

  const std::vector<Term> terms = terms_at_ends(text);
  double total = 0;
  double known = 0;
  for (const Term& term : distinct_terms(terms)) {
    total += term.weight;
    if (credit(term, false)) known += term.weight;
  }
  if (known == 0) return evidence;
  for (const Term& phrase : distinct_terms(phrases_of(terms))) credit(phrase, true);

  // A request whose words are mostly strange to the catalog is about something else.
  const double scale = std::pow(known / total / std::max(1.0, total / usual_request_weight), 0.75);
  for (Evidence& each : evidence) {
    const double discount = each.named ? discount_when_named : strongest_term_discount;
    each.score = (each.score - discount * each.strongest) * scale;
    each.covered = each.shared / total;
    each.familiar = known / total;
  }
  return evidence;
}

std::vector<Match> Matcher::rank(std::string_view text) const {
  const std::vector<Evidence> evidence = weigh(text);
  std::vector<Match> matches;
  for (std::size_t i = 0; i < size_; ++i) {
    if (evidence[i].shared > 0) matches.push_back({.document = i, .score = evidence[i].score});
  }
  std::ranges::sort(matches, is_better_match);
  return matches;
}

std::vector<Match> Matcher::suggest(std::string_view text) const {
  const std::vector<Evidence> evidence = weigh(text);
  const double cut_off = suggestion_cut_off(size_);
  const double crowding = crowding_of(size_);
  std::vector<Match> matches;
  for (std::size_t i = 0; i < size_; ++i) {
    const Evidence& each = evidence[i];
    const bool grounded = each.named || (each.topical && each.shared >= least_shared_weight);
    if (!grounded || each.score < cut_off) continue;
    const bool asked_for = each.in_name && each.covered >= nearly_all_of_a_request;
    // The larger the catalog, the more it means that no skill has some word of the request.
    const bool stands_out = each.shared >= crowding * crowded_shared_weight &&
                            each.score * std::pow(each.familiar, crowding) >=
                                std::lerp(cut_off, crowded_cut_off, crowding);
    if (asked_for || stands_out) matches.push_back({.document = i, .score = each.score});
  }
  std::ranges::sort(matches, is_better_match);
  if (matches.size() > most_suggestions) matches.resize(most_suggestions);
  return matches;
}

}  // namespace reprise
