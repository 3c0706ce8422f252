#include "mtxsolve/matrix_market.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/text/text.hpp"

namespace mtxsolve {
namespace {

constexpr std::size_t kMostBytes = 16384 * sungpu::kMebibyte;

class Reader {
 public:
  explicit Reader(std::string path)
      : path_(std::move(path)), content_(sungpu::read_file(path_, kMostBytes)), rest_(content_) {}

  Triplets read() && {
    read_banner();
    const std::int64_t count = read_sizes();
    // Nothing is reserved: the count is only a claim, until the lines are there.
    for (std::int64_t k = 0; k < count; ++k) {
      if (!next_data_line()) fail("the file ends after ", k, " of its ", count, " entries");
      coordinate_ ? read_coordinate_entry() : read_array_entry();
    }
    if (next_data_line()) fail("the file has more than the ", count, " entries that it announces");
    return std::move(matrix_);
  }

 private:
  enum class Symmetry { general, symmetric, skew };

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw std::runtime_error(
        sungpu::concat(path_, ":", std::max<std::int64_t>(line_, 1), ": ", parts...));
  }

  void next_line() {
    const std::size_t end = std::min(rest_.find('\n'), rest_.size());
    std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    ++line_;
    words_.clear();
    while (!(text = sungpu::trimmed(text)).empty()) {
      words_.push_back(text.substr(0, text.find_first_of(" \t")));
      text.remove_prefix(words_.back().size());
    }
  }

  // Skips comments and blank lines.
  bool next_data_line() {
    while (!rest_.empty()) {
      next_line();
      if (!words_.empty() && words_[0].front() != '%') return true;
    }
    return false;
  }

  void expect_words(std::size_t count, const char* meaning) const {
    if (words_.size() != count) {
      fail("expected ", meaning, ", but the line has ", words_.size(), " fields");
    }
  }

  double number(std::size_t word) const {
    const std::optional<double> value = sungpu::parse_number(words_[word]);
    if (!value) fail("'", words_[word], "' is not a finite number such as 1.5e-3");
    return *value;
  }

  int whole_number(std::size_t word, const char* meaning, int least, int most) const {
    const double value = number(word);
    if (value != std::floor(value) || value < least || value > most) {
      fail(meaning, " is ", words_[word], ", but must be a whole number from ", least, " to ",
           most);
    }
    return static_cast<int>(value);
  }

  // Which of the choices a word of the banner is.
  std::size_t choice(std::size_t word, const char* meaning,
                     const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), sungpu::lowercase(words_[word]));
    if (found == choices.end()) fail("the ", meaning, " '", words_[word], "' is not supported");
    return found - choices.begin();
  }

  void read_banner() {
    while (words_.empty() && !rest_.empty()) next_line();
    if (words_.size() != 5 || sungpu::lowercase(words_[0]) != "%%matrixmarket") {
      fail("a Matrix Market file starts like '%%MatrixMarket matrix coordinate real general'");
    }
    choice(1, "object", {"matrix"});
    coordinate_ = choice(2, "format", {"coordinate", "array"}) == 0;
    has_values_ = choice(3, "value type", {"pattern", "real", "double", "integer"}) != 0;
    symmetry_ =
        static_cast<Symmetry>(choice(4, "symmetry", {"general", "symmetric", "skew-symmetric"}));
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
    if (count > INT_MAX) fail("an array of ", count, " values exceeds the limit of ", INT_MAX);
    return count;
  }

  // An array lists its columns, each from the first row that the symmetry does not imply.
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
    if (symmetry_ != Symmetry::general && row != column) {
      // With both triangles written out, mirroring would double every value.
      (row > column ? has_lower_ : has_upper_) = true;
      if (has_lower_ && has_upper_) {
        fail("a symmetric file must list one triangle only; else call it general");
      }
    }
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

  std::string path_, content_;
  std::string_view rest_;
  std::int64_t line_ = 0;
  std::vector<std::string_view> words_;

  bool coordinate_ = false, has_values_ = false;
  Symmetry symmetry_ = Symmetry::general;
  bool has_lower_ = false, has_upper_ = false;
  int row_ = 0, column_ = 0;  // of an array's next value
  Triplets matrix_;
};

}  // namespace

Triplets read_matrix_market(const std::string& path) { return Reader(path).read(); }

std::string matrix_market_array(const std::vector<std::vector<double>>& columns) {
  std::string text = sungpu::concat("%%MatrixMarket matrix array real general\n",
                                    columns.front().size(), " ", columns.size(), "\n");
  for (const std::vector<double>& column : columns) {
    for (const double value : column) text += sungpu::format_number(value) + '\n';
  }
  return text;
}

}  // namespace mtxsolve
