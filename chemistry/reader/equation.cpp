#include "chemistry/reader/equation.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <vector>

namespace sungpu::kinetics {
namespace {

using Words = std::vector<std::string>;

// Splits an equation into words. Species names may hold parentheses and plus signs, so only white
// space separates words. As an exception, "(+ M)" becomes one word.
Words split(const std::string& text) {
  std::istringstream input(text);
  Words words;
  for (std::string word; input >> word;) {
    if (!words.empty() && words.back() == "(+") {
      words.back() += word;
    } else {
      words.push_back(word);
    }
  }
  return words;
}

// If the words of one side of a reaction end in "(+name)", removes that word and returns the name.
std::optional<std::string> take_falloff_collider(Words& words) {
  if (words.empty() || words.back().rfind("(+", 0) != 0 || words.back().back() != ')') {
    return std::nullopt;
  }
  std::string name = words.back().substr(2, words.back().size() - 3);
  words.pop_back();
  return name;
}

Equation::Side read_side(const Words& words, const Node& node) {
  Equation::Side side;
  for (auto term = words.begin();;) {
    const auto end = std::find(term, words.end(), "+");
    const std::optional<double> coefficient = end - term == 1   ? 1.0
                                              : end - term == 2 ? parse_number(*term)
                                                                : std::nullopt;
    if (!coefficient || *coefficient <= 0) {
      node.fail(
          "cannot read the equation '{}': each side is like '2 A + B', with positive coefficients "
          "and with spaces",
          node.text());
    }
    side[*std::prev(end)] += *coefficient;
    if (end == words.end()) return side;
    term = std::next(end);
  }
}

}  // namespace

Equation::Equation(const Node& node) {
  const Words words = split(node.text());
  constexpr std::size_t kMostWords = 2000;
  if (words.size() > kMostWords)
    node.fail("the equation exceeds the limit of {} words", kMostWords);
  const auto is_arrow = [](const std::string& w) { return w == "<=>" || w == "=" || w == "=>"; };
  if (std::count_if(words.begin(), words.end(), is_arrow) != 1) {
    node.fail("the equation '{}' needs one of <=>, = and =>, between spaces", node.text());
  }
  const auto arrow = std::find_if(words.begin(), words.end(), is_arrow);
  reversible = *arrow != "=>";

  Words left(words.begin(), arrow);
  Words right(std::next(arrow), words.end());
  falloff_collider = take_falloff_collider(left);
  const bool same_collider = falloff_collider == take_falloff_collider(right);
  reactants = read_side(left, node);
  products = read_side(right, node);

  const double third_bodies = reactants["M"];
  if (!same_collider || third_bodies != products["M"] ||
      (third_bodies != 0 && (third_bodies != 1 || falloff_collider))) {
    node.fail("the equation '{}' must have one third body, the same on both sides", node.text());
  }
  has_third_body = third_bodies == 1;
  reactants.erase("M");
  products.erase("M");
}

}  // namespace sungpu::kinetics
