#include "mtxsolve/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/text/text.hpp"
#include "support/text_file.hpp"

namespace mtxsolve {
namespace {

constexpr std::size_t kMostBytes = 16384 * sungpu::kMebibyte;
constexpr std::size_t kMostWords = 1000;

// Fortran omits the E of an exponent that has three digits, so 0.1-100 means 0.1e-100.
std::optional<double> parse_without_exponent_letter(std::string_view word) {
  const std::size_t sign = word.find_first_of("+-", word.find('.'));
  if (sign == std::string_view::npos) return std::nullopt;
  return sungpu::parse_number(std::string(word).insert(sign, "e"));
}

class Reader {
 public:
  explicit Reader(std::string path)
      : path_(std::move(path)),
        content_(support::read_text_file(path_, kMostBytes)),
        rest_(content_) {}

  Triplets read() && {
    read_banner();
    const std::int64_t count = read_sizes();
    // No memory is reserved in advance, because the file may announce more entries than it has.
    for (std::int64_t k = 0; k < count; ++k) {
      if (!next_data_line()) fail("the file ends after {} of its {} entries", k, count);
      coordinate_ ? read_coordinate_entry() : read_array_entry();
    }
    if (next_data_line()) fail("the file has more than the {} entries that it announces", count);
    if (has_lower_ && has_upper_) refuse_mirrored_entries();
    return std::move(matrix_);
  }

 private:
  enum class Symmetry { general, symmetric, skew };

  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", path_, std::max<std::int64_t>(line_, 1),
                                         fmt::format(cause, std::forward<Values>(values)...)));
  }

  std::string_view next_line() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++line_;
    return line;
  }

  void split(std::string_view text) {
    words_.clear();
    while (!(text = sungpu::trimmed(text)).empty()) {
      if (words_.size() == kMostWords) fail("the line exceeds the limit of {} fields", kMostWords);
      words_.push_back(text.substr(0, text.find_first_of(" \t")));
      text.remove_prefix(words_.back().size());
    }
  }

  // Skips comments and blank lines. Returns false at the end of the file.
  bool next_data_line() {
    while (!rest_.empty()) {
      const std::string_view line = next_line();
      split(line.substr(0, line.find('%')));
      if (!words_.empty()) return true;
    }
    return false;
  }

  void expect_words(std::size_t count, const char* meaning) const {
    if (words_.size() != count) {
      fail("expected {}, but the line has {} fields", meaning, words_.size());
    }
  }

  double number(std::size_t word) const {
    std::optional<double> value = sungpu::parse_number(words_[word]);
    if (!value) value = parse_without_exponent_letter(words_[word]);
    if (!value) fail("'{}' is not a finite number such as 1.5e-3", words_[word]);
    return *value;
  }

  int whole_number(std::size_t word, const char* meaning, int least, int most) const {
    const double value = number(word);
    if (value != std::floor(value) || value < least || value > most) {
      fail("{} is {}, but must be a whole number from {} to {}", meaning, words_[word], least,
           most);
    }
    return static_cast<int>(value);
  }

  // Returns the index in `choices` of word number `word` of the banner, which is the %%MatrixMarket
  // line. Throws if the word is not among the choices.
  std::size_t choice(std::size_t word, const char* meaning,
                     const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), sungpu::lowercase(words_[word]));
    if (found == choices.end()) fail("the {} '{}' is not supported", meaning, words_[word]);
    return found - choices.begin();
  }

  // Reads the banner, which is the %%MatrixMarket line. Blank lines and comments may precede it,
  // and it may start with any number of '%'.
  void read_banner() {
    constexpr std::string_view kName = "matrixmarket";
    while (words_.empty() && !rest_.empty()) {
      std::string_view line = sungpu::trimmed(next_line());
      if (line.empty()) continue;
      if (line.front() != '%') break;
      line.remove_prefix(std::min(line.find_first_not_of("% \t"), line.size()));
      if (sungpu::equal_ignoring_case(line.substr(0, line.find_first_of(" \t")), kName))
        split(line);
    }
    if (words_.size() > 5) fail("the banner should end before '{}'", words_[5]);
    if (words_.size() != 5) {
      fail("a Matrix Market file starts like '%%MatrixMarket matrix coordinate real general'");
    }
    choice(1, "object", {"matrix"});
    coordinate_ = choice(2, "format", {"coordinate", "array"}) == 0;
    has_values_ =
        choice(3, "value type", {"pattern", "real", "double", "integer", "unsigned-integer"}) != 0;
    // These values correspond to the four words below. "hermitian" maps to `symmetric`, because a
    // real Hermitian matrix is symmetric.
    constexpr std::array kSymmetries{Symmetry::general, Symmetry::symmetric, Symmetry::symmetric,
                                     Symmetry::skew};
    symmetry_ =
        kSymmetries[choice(4, "symmetry", {"general", "symmetric", "hermitian", "skew-symmetric"})];
    if (!coordinate_ && !has_values_) fail("an array cannot be a pattern");
  }

  // Returns the number of entries that follow.
  std::int64_t read_sizes() {
    if (!next_data_line()) fail("the file ends before its sizes");
    expect_words(coordinate_ ? 3 : 2,
                 coordinate_ ? "rows, columns and entries" : "rows and columns");
    const std::int64_t rows = matrix_.rows = whole_number(0, "the number of rows", 1, INT_MAX);
    const std::int64_t columns = matrix_.columns =
        whole_number(1, "the number of columns", 1, INT_MAX);
    if (symmetry_ != Symmetry::general && rows != columns) {
      fail("a symmetric matrix must be square");
    }
    if (coordinate_) return whole_number(2, "the number of entries", 0, INT_MAX);

    row_ = first_row_of(0);
    const std::int64_t count = symmetry_ == Symmetry::general ? rows * columns
                               : symmetry_ == Symmetry::skew  ? rows * (rows - 1) / 2
                                                              : rows * (rows + 1) / 2;
    if (count > INT_MAX) fail("an array of {} values exceeds the limit of {}", count, INT_MAX);
    return count;
  }

  // Returns the first row that an array file lists in this column. A symmetric file omits the
  // values above the diagonal, and a skew-symmetric file omits the diagonal too.
  int first_row_of(int column) const {
    if (symmetry_ == Symmetry::general) return 0;
    return symmetry_ == Symmetry::skew ? column + 1 : column;
  }

  void read_array_entry() {
    expect_words(1, "one value");
    add(row_, column_, number(0));
    if (++row_ == matrix_.rows) row_ = first_row_of(++column_);
  }

  void read_coordinate_entry() {
    expect_words(has_values_ ? 3 : 2, has_values_ ? "row, column and value" : "row and column");
    const int row = whole_number(0, "the row", 1, matrix_.rows) - 1;
    const int column = whole_number(1, "the column", 1, matrix_.columns) - 1;
    const double value = has_values_ ? number(2) : 1;
    if (symmetry_ != Symmetry::general && row != column)
      (row > column ? has_lower_ : has_upper_) = true;
    if (symmetry_ == Symmetry::skew && row == column && value != 0) {
      fail("a skew-symmetric matrix has a zero diagonal");
    }
    add(row, column, value);
  }

  void add(int row, int column, double value) {
    matrix_.entries.push_back({row, column, value});
    if (symmetry_ == Symmetry::general || row == column) return;
    matrix_.entries.push_back({column, row, symmetry_ == Symmetry::skew ? -value : value});
  }

  // Throws if a symmetric file lists both (i, j) and (j, i). Either one alone is accepted. With
  // both, it is unclear whether their values should add up, or whether the file has the whole
  // matrix written out.
  void refuse_mirrored_entries() const {
    std::vector<std::pair<int, int>> listed;
    for (auto entry = matrix_.entries.begin(); entry != matrix_.entries.end(); ++entry) {
      if (entry->row == entry->column) continue;
      listed.emplace_back(entry->row + 1, entry->column + 1);
      ++entry;  // skips the mirror image, which add() has put next
    }
    std::sort(listed.begin(), listed.end());
    for (const auto& [i, j] : listed) {
      if (!std::binary_search(listed.begin(), listed.end(), std::pair(j, i))) continue;
      throw std::runtime_error(
          fmt::format("{0} lists both ({1}, {2}) and ({2}, {1}), but a symmetric file gives each "
                      "pair in one triangle only; "
                      "remove one of them, or call the file general if it lists the whole matrix",
                      path_, i, j));
    }
  }

  std::string path_, content_;
  std::string_view rest_;
  std::int64_t line_ = 0;
  std::vector<std::string_view> words_;

  bool coordinate_ = false, has_values_ = false;
  Symmetry symmetry_ = Symmetry::general;
  bool has_lower_ = false, has_upper_ = false;
  int row_ = 0, column_ = 0;  // the position of an array's next value
  Triplets matrix_;
};

}  // namespace

Triplets read_matrix_market(const std::string& path) { return Reader(path).read(); }

std::string matrix_market_array(const std::vector<std::vector<double>>& columns) {
  std::string text = fmt::format("%%MatrixMarket matrix array real general\n{} {}\n",
                                 columns.front().size(), columns.size());
  for (const std::vector<double>& column : columns) {
    for (const double value : column) text += sungpu::shortest_numeral(value) + '\n';
  }
  return text;
}

}  // namespace mtxsolve
