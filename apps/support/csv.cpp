#include "support/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <new>
#include <optional>
#include <regex>
#include <stdexcept>
#include <utility>

#include "core/text/text.hpp"
#include "support/text_file.hpp"

namespace support {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMostBytes = 256 * sungpu::kMebibyte;
constexpr std::size_t kMostRowBytes = sungpu::kMebibyte;
constexpr std::ptrdiff_t kMostLines = 5'000'000;
constexpr int kMostRowsAboveHeader = 100;
constexpr std::string_view kSeparators = ",;\t";

bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Compares column names without regard to case, or to spaces, hyphens and underscores.
bool alike(const std::string& a, const std::string& b) {
  const auto letters = [](std::string name) {
    const auto is_gap = [](char c) { return c == ' ' || c == '-' || c == '_'; };
    name.erase(std::remove_if(name.begin(), name.end(), is_gap), name.end());
    return name;
  };
  return sungpu::equal_ignoring_case(letters(a), letters(b));
}

Names::const_iterator find_alike(const Names& names, const std::string& name) {
  return std::find_if(names.begin(), names.end(), [&](auto& other) { return alike(other, name); });
}

// Returns whether a spreadsheet might run the field as a formula. Leading apostrophes are ignored,
// so text such as '=1 also gets an extra apostrophe when it is written. The reader can then always
// remove exactly one.
bool looks_like_formula(std::string_view field) {
  const std::size_t first = field.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(field[first]) != std::string_view::npos &&
         !sungpu::parse_number(field);
}

// Removes the blanks around a field, and the apostrophe that csv_row() puts before text that looks
// like a formula.
std::string value_of(std::string_view field) {
  field = sungpu::trimmed(field);
  if (field.substr(0, 1) == "'" && looks_like_formula(field)) field.remove_prefix(1);
  return std::string(sungpu::trimmed(field));
}

std::string comma_to_point(std::string_view numeral) {
  std::string result(numeral);
  std::replace(result.begin(), result.end(), ',', '.');
  return result;
}

// Returns whether the point or comma in a numeral could be a thousands separator. That is true of
// 1,400 and 101.325, but not of 0,125 or 2508.356.
bool could_be_thousands(std::string_view numeral) {
  if (!numeral.empty() && (numeral[0] == '+' || numeral[0] == '-')) numeral.remove_prefix(1);
  const std::size_t mark = numeral.find_first_of(".,");
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  return mark >= 1 && mark <= 3 && numeral.size() == mark + 4 && numeral[0] != '0' &&
         std::all_of(numeral.begin() + mark + 1, numeral.end(), is_digit);
}

// Removes thousands separators, as in 1,400.5 or 101 325. Other text is returned unchanged.
std::string ungrouped(std::string numeral) {
  static const std::regex kGrouped(R"([1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?)");
  constexpr std::size_t kLongest = 64;  // longer text could overflow the stack in std::regex
  if (std::smatch match; numeral.size() <= kLongest && std::regex_match(numeral, match, kGrouped)) {
    const char separator = *match[1].first;
    numeral.erase(std::remove(numeral.begin(), numeral.end(), separator), numeral.end());
  }
  return numeral;
}

// Reads rows with libcsv. The parser is fed one byte at a time, because its callbacks report
// neither line numbers nor whether a field had quotes.
class RowReader {
 public:
  RowReader(const std::string& path, std::string_view text, char separator)
      : path_(path), text_(text) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  // Returns the next row that is not blank, or nothing at the end of the text.
  std::optional<CsvRow> next() {
    while (at_ < text_.size()) {
      row_ = {line_, {}, {}};
      ended_ = false;
      for (const std::size_t start = at_; !ended_ && at_ < text_.size(); feed()) {
        if (at_ - start < kMostRowBytes) continue;
        fail(fmt::format("the row exceeds the limit of {} MiB{}", kMostRowBytes / sungpu::kMebibyte,
                         parser_.quoted != 0 ? ", or a quote is never closed" : ""));
      }
      if (csv_fini(&parser_, end_field, nullptr, this) != 0) fail("a quote is never closed");
      if (row_.fields != Names(row_.fields.size())) return std::move(row_);
    }
    return std::nullopt;
  }

 private:
  // Passes the next byte to libcsv. Inside quotes, libcsv is put in strict mode; otherwise a field
  // like `"lean" case` would swallow all rows up to the next quote. In strict mode libcsv reports
  // an error at the text after the closing quote. It is then restarted there, and the two parts are
  // joined into one field.
  void feed() {
    const auto end_row = [](int, void* self) { static_cast<RowReader*>(self)->ended_ = true; };
    if (csv_parse(&parser_, &text_[at_], 1, end_field, end_row, this) == 1) {
      if (text_[at_++] == '\n') ++line_;
      csv_set_opts(&parser_,
                   CSV_REPALL_NL | (parser_.quoted != 0 ? CSV_STRICT | CSV_STRICT_FINI : 0));
      return;
    }
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    csv_fini(&parser_, end_field, nullptr, this);
    joins_ = true;
  }

  static void end_field(void* text, std::size_t size, void* self) {
    RowReader& reader = *static_cast<RowReader*>(self);
    std::string value = value_of({static_cast<const char*>(text), size});
    if (std::exchange(reader.joins_, false)) {
      reader.row_.fields.back() += ' ' + value;
    } else {
      reader.row_.fields.push_back(std::move(value));
      reader.row_.quoted.push_back(reader.parser_.quoted != 0);
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", path_, row_.line, cause));
  }

  const std::string& path_;
  std::string_view text_;
  std::size_t at_ = 0;
  int line_ = 1;
  csv_parser parser_{};
  CsvRow row_;
  bool ended_ = false;  // whether the row has ended
  bool joins_ = false;  // whether the next field is a further part of the previous one
};

// Returns the separator and the line number of the header. The header is taken to be the row with
// the highest rating. A header that lacks one column is thus still found, and the error message
// gives its line.
std::pair<char, int> find_header(const std::string& path, std::string_view text,
                                 const std::function<std::size_t(const Names&)>& rating,
                                 std::size_t best_possible) {
  std::pair best(',', 0);
  std::size_t most = 0;
  for (const char separator : kSeparators) {
    RowReader reader(path, text, separator);
    for (int above = 0; above <= kMostRowsAboveHeader && most < best_possible; ++above) {
      std::optional<CsvRow> row;
      try {
        row = reader.next();
      } catch (const std::runtime_error&) {
        // This separator may be the wrong one, so the next is tried. A real error in the file is
        // reported later, when the rows are read.
        break;
      }
      if (!row) break;
      const std::size_t found = rating(row->fields);
      if (found > most) best = {separator, row->line};
      most = std::max(most, found);
    }
  }
  return best;
}

}  // namespace

CsvTable::CsvTable(std::string path, const Names& required, const Names& optional)
    : path_(std::move(path)) {
  const auto count_required = [&](const Names& names) {
    return std::count_if(required.begin(), required.end(),
                         [&](auto& column) { return find_alike(names, column) != names.end(); });
  };
  read_rows(kMostBytes, count_required, required.size());

  Names columns = required;
  columns.insert(columns.end(), optional.begin(), optional.end());
  respell_header(columns);
  index_header([&](const std::string& name) { return contains(columns, name); });
  for (const std::string& column : required) find(column);
  for (const CsvRow& row : rows_) learn_decimal_marks(row);
}

CsvTable::CsvTable(std::string path, const NameTest& is_read, std::size_t most_bytes)
    : path_(std::move(path)) {
  const auto count_read = [&](const Names& names) {
    return std::count_if(names.begin(), names.end(), is_read);
  };
  read_rows(most_bytes, count_read, std::numeric_limits<std::size_t>::max());
  index_header(is_read);
  for (const CsvRow& row : rows_) learn_decimal_marks(row);
}

void CsvTable::read_rows(std::size_t most_bytes, const Rating& rating, std::size_t best_possible) {
  const std::string text = read_text_file(path_, most_bytes);
  const auto separates = [](char c) { return c == ',' || c == ';' || c == '\t'; };
  if (std::count(text.begin(), text.end(), '\n') > kMostLines ||
      static_cast<std::size_t>(std::count_if(text.begin(), text.end(), separates)) >
          kMostSeparators) {
    throw std::runtime_error(fmt::format("{} exceeds the limit of {} lines or {} separators", path_,
                                         kMostLines, kMostSeparators));
  }
  const auto [separator, header_line] = find_header(path_, text, rating, best_possible);
  separator_ = separator;

  RowReader reader(path_, text, separator_);
  std::optional<CsvRow> row = reader.next();
  while (row && row->line < header_line) row = reader.next();
  if (!row) throw std::runtime_error(path_ + " is empty");
  header_ = std::move(*row);
  while ((row = reader.next())) rows_.push_back(std::move(*row));
}

void CsvTable::index_header(const NameTest& is_read) {
  Names repeated;
  for (const std::string& name : header_.fields) {
    if (!index_.emplace(name, is_read_.size()).second) repeated.push_back(name);
    is_read_.push_back(is_read(name));
  }
  for (const std::string& name : repeated) index_.erase(name);
}

// Replaces names in the header by the spelling that the program uses, such as "T End" by "T_end". A
// column whose exact name is already in the header is left alone, and so is a name that is exactly
// that of another column. If two names get the same spelling, find() refuses that column later.
void CsvTable::respell_header(const Names& columns) {
  for (const std::string& column : columns) {
    if (contains(header_.fields, column)) continue;
    for (std::string& name : header_.fields) {
      if (alike(name, column) && !contains(columns, name)) name = column;
    }
  }
}

// Records whether the row's numbers use decimal points or decimal commas. Only the columns that
// the program reads are examined, because other columns may hold dates or lists.
void CsvTable::learn_decimal_marks(const CsvRow& row) {
  for (std::size_t k = 0; k < std::min(row.fields.size(), header_.fields.size()); ++k) {
    const std::string& field = row.fields[k];
    const bool adds_point = !has_decimal_points_ && field.find('.') != std::string::npos;
    const bool adds_comma = !has_decimal_commas_ && field.find(',') != std::string::npos;
    if (!is_read_[k] || !(adds_point || adds_comma) || could_be_thousands(field) ||
        !sungpu::parse_number(comma_to_point(field)))
      continue;
    (adds_point ? has_decimal_points_ : has_decimal_commas_) = true;
  }
}

std::size_t CsvTable::find(const std::string& column) const {
  if (const auto found = index_.find(column); found != index_.end()) return found->second;
  const Names& names = header_.fields;
  if (contains(names, column)) {
    fail_at_header(fmt::format(
        "the header has two columns that could be {}; spell just one of them exactly so", column));
  }
  const auto other = find_alike(names, column);
  fail_at_header(fmt::format(
      "the header has no column {}{}", column,
      other == names.end() ? ""
                           : "; its " + *other + " names another column, as case matters here"));
}

const Names& CsvTable::fields(std::size_t row) const {
  const Names& values = rows_[row].fields;
  if (values.size() != header_.fields.size()) {
    fail(row, fmt::format("the row has {} fields and the header {}{}", values.size(),
                          header_.fields.size(),
                          values.size() > header_.fields.size() ? "; " + quoting_advice() : ""));
  }
  return values;
}

const std::string& CsvTable::text(std::size_t row, const std::string& column) const {
  const std::size_t index = find(column);
  return fields(row)[index];
}

std::string CsvTable::quoting_advice() const {
  const char* separators = separator_ == ',' ? "commas" : separator_ == ';' ? "semicolons" : "tabs";
  return fmt::format("a field with {} needs quotes", separators);
}

CsvTable::Sequel CsvTable::sequel(std::size_t row, const std::string& column) const {
  fields(row);  // throws if the row and the header differ in length
  const CsvRow& values = rows_[row];
  Sequel result;
  std::size_t k = find(column);
  if (values.quoted[k]) return result;
  for (++k; k < values.fields.size() && !values.quoted[k]; ++k) {
    const std::string& name = header_.fields[k];
    if (is_read_[k] || (!name.empty() && !result.text.empty())) break;
    if (values.fields[k].empty()) continue;
    if (result.text.empty()) result.has_name = !name.empty();
    result.text += (result.text.empty() ? "" : ",") + values.fields[k];
  }
  return result;
}

void CsvTable::refuse_cut_field(std::size_t row, const std::string& column) const {
  const Sequel rest = sequel(row, column);
  fail(row, fmt::format("{} is '{}', but seems to go on with '{}' in the next column; {}{}", column,
                        text(row, column), rest.text, quoting_advice(),
                        rest.has_name ? ", as does this one if it is whole"
                                      : ", and a column of its own needs a name"));
}

double CsvTable::number(std::size_t row, const std::string& column) const {
  const std::string& numeral = text(row, column);
  // In a file with commas between fields, a comma inside an unquoted number cuts it in two.
  if (separator_ == ',' && numeral.find_first_not_of("+-0123456789") == std::string::npos) {
    const Sequel rest = sequel(row, column);
    if (!rest.has_name && sungpu::parse_number(rest.text.substr(0, rest.text.find(',')))) {
      refuse_cut_field(row, column);
    }
  }
  // Most numerals need no respelling, and a large table has millions of them.
  const std::optional<double> plain = sungpu::parse_number(numeral);
  if (plain && !could_be_thousands(numeral)) return *plain;
  return *sungpu::parse_number(with_decimal_point(row, column, numeral));
}

std::string CsvTable::with_decimal_point(std::size_t row, const std::string& column,
                                         std::string_view numeral) const {
  std::string result = comma_to_point(numeral);
  if (!sungpu::parse_number(result)) result = comma_to_point(ungrouped(std::string(numeral)));
  if (!sungpu::parse_number(result)) {
    const bool grouped =
        !numeral.empty() && numeral.find_first_not_of("0123456789.,' ") == std::string_view::npos;
    fail(row, fmt::format("{} is '{}', which is not a number such as 1.5e-3{}", column, numeral,
                          grouped    ? "; leave out thousands separators"
                          : row == 0 ? "; if this row gives units, remove it"
                                     : ""));
  }
  if (!could_be_thousands(numeral)) return result;

  const std::size_t mark = result.find('.');
  const bool is_decimal = numeral[mark] == ','
                              ? has_decimal_commas_ && !has_decimal_points_
                              : separator_ == ',' || (has_decimal_points_ && !has_decimal_commas_);
  if (!is_decimal) {
    fail(row,
         fmt::format("{} has '{}', where '{}' could mark thousands or decimals; write {} or {}0",
                     column, numeral, numeral[mark], result.erase(mark, 1), numeral));
  }
  return result;
}

void CsvTable::fail(std::size_t row, const std::string& cause) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", path_, rows_[row].line, cause));
}

void CsvTable::fail_at_header(const std::string& cause) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", path_, header_.line, cause));
}

std::string csv_row(const Names& fields) {
  std::string row;
  for (const std::string& field : fields) {
    if (&field != fields.data()) row += ',';
    const std::string text = looks_like_formula(field) ? '\'' + field : field;
    // Text with a semicolon or a tab is quoted too. A spreadsheet may split fields at those
    // characters, and could then run the second part as a formula.
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
      row += text;
    } else {
      std::string quoted(2 * text.size() + 2, '\0');
      row.append(quoted, 0, csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    }
  }
  return row + '\n';
}

}  // namespace support
