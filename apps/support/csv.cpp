#include "support/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <new>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/text/text.hpp"
#include "support/text_file.hpp"

namespace support {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMostBytes = 256 * sungpu::kMebibyte;
constexpr std::size_t kMostRowBytes = sungpu::kMebibyte;
constexpr std::ptrdiff_t kMostLines = 5'000'000, kMostSeparators = 40'000'000;
constexpr int kMostRowsAboveHeader = 100;
constexpr std::string_view kSeparators = ",;\t";

bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

Names::const_iterator find_in_any_case(const Names& names, const std::string& name) {
  return std::find_if(names.begin(), names.end(),
                      [&](auto& other) { return sungpu::equal_ignoring_case(other, name); });
}

// Leading apostrophes are skipped, so that the reader can always undo the one that the writer adds.
bool looks_like_formula(std::string_view field) {
  const std::size_t first = field.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(field[first]) != std::string_view::npos &&
         !sungpu::parse_number(field);
}

// Removes the blanks around a field, and the apostrophe that guards a formula.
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

// This is true of 1,400 and 101.325, but not of 0,125 or 2508.356.
bool could_be_thousands(std::string_view numeral) {
  if (!numeral.empty() && (numeral[0] == '+' || numeral[0] == '-')) numeral.remove_prefix(1);
  const std::size_t mark = numeral.find_first_of(".,");
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  return mark >= 1 && mark <= 3 && numeral.size() == mark + 4 && numeral[0] != '0' &&
         std::all_of(numeral.begin() + mark + 1, numeral.end(), is_digit);
}

// Reads rows with libcsv. The parser is fed up to one separator or line end at a time, because it
// reports neither line numbers nor whether a field had quotes.
class RowReader {
 public:
  RowReader(const std::string& path, std::string_view text, char separator)
      : path_(path), rest_(text), ends_{separator, '\n'} {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  // Returns the next row that is not blank, or nothing at the end of the text.
  std::optional<CsvRow> next() {
    while (!rest_.empty()) {
      row_ = {line_, {}, {}};
      row_start_ = rest_.data();
      do read_field();
      while (last_ == ends_[0]);
      if (row_.fields != Names(row_.fields.size())) return std::move(row_);
    }
    return std::nullopt;
  }

 private:
  static void keep(void* text, std::size_t size, void* part) {
    *static_cast<std::optional<std::string>*>(part) =
        std::string_view(static_cast<char*>(text), size);
  }

  static void end_row(int /*terminator*/, void* part) {
    auto& text = *static_cast<std::optional<std::string>*>(part);
    if (!text) text = "";  // libcsv reports no field on an empty line
  }

  // Strict parsing stops at text behind a closing quote, as in `"lean" case`, and that text is read
  // as a further part of the field. Lenient parsing would swallow all rows up to the next quote.
  void read_field() {
    row_.quoted.push_back(at_quote());
    std::string field;
    do {
      csv_set_opts(&parser_, CSV_REPALL_NL | (at_quote() ? CSV_STRICT | CSV_STRICT_FINI : 0));
      std::optional<std::string> part;
      while (!part && feed(part)) {
      }
      if (!part && csv_fini(&parser_, keep, nullptr, &part) != 0) fail("a quote is never closed");
      field += part.value_or("") + ' ';
    } while (last_ == '\0' && !rest_.empty());
    row_.fields.push_back(value_of(field));
  }

  // Returns false if the parser has stopped early, or if the text has ended.
  bool feed(std::optional<std::string>& part) {
    last_ = '\0';
    if (rest_.empty()) return false;
    const char* end = std::find_first_of(rest_.data(), &rest_.back(), ends_.begin(), ends_.end());
    if (static_cast<std::size_t>(end - row_start_) >= kMostRowBytes) {
      fail(fmt::format("the row exceeds the limit of {} MiB{}", kMostRowBytes / sungpu::kMebibyte,
                       row_.quoted.back() ? ", or a quote is never closed" : ""));
    }
    rest_.remove_prefix(
        csv_parse(&parser_, rest_.data(), end + 1 - rest_.data(), keep, end_row, &part));
    if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
    if (csv_error(&parser_) != CSV_SUCCESS) return false;
    last_ = *end;
    if (last_ == '\n') ++line_;
    return true;
  }

  bool at_quote() const {
    const std::size_t first = rest_.find_first_not_of(ends_[0] == '\t' ? " " : " \t");
    return first != std::string_view::npos && rest_[first] == '"';
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", path_, row_.line, cause));
  }

  const std::string& path_;
  std::string_view rest_;
  std::array<char, 2> ends_;  // the separator and the line end
  csv_parser parser_{};
  CsvRow row_;
  const char* row_start_ = nullptr;
  char last_ = '\0';  // the last character fed, or 0 if `feed` returned false
  int line_ = 1;
};

// Returns the separator and the line of the header. The header is the row with the most of the
// given columns, so that a message about a missing column names the right line.
std::pair<char, int> find_header(const std::string& path, std::string_view text,
                                 const Names& columns) {
  std::pair best(',', 0);
  std::size_t most = 0;
  for (const char separator : kSeparators) {
    RowReader reader(path, text, separator);
    for (int above = 0; above <= kMostRowsAboveHeader && most < columns.size(); ++above) {
      std::optional<CsvRow> row;
      try {
        row = reader.next();
      } catch (const std::runtime_error&) {
        break;  // The fault may be due to the wrong separator. If not, it is met again later.
      }
      if (!row) break;
      const std::size_t found = std::count_if(columns.begin(), columns.end(), [&](auto& column) {
        return find_in_any_case(row->fields, column) != row->fields.end();
      });
      if (found > most) best = {separator, row->line};
      most = std::max(most, found);
    }
  }
  return best;
}

}  // namespace

CsvTable::CsvTable(std::string path, const Names& required, const Names& optional)
    : path_(std::move(path)) {
  const std::string text = read_text_file(path_, kMostBytes);
  const auto separates = [](char c) { return c == ',' || c == ';' || c == '\t'; };
  if (std::count(text.begin(), text.end(), '\n') > kMostLines ||
      std::count_if(text.begin(), text.end(), separates) > kMostSeparators) {
    throw std::runtime_error(fmt::format("{} exceeds the limit of {} lines or {} separators", path_,
                                         kMostLines, kMostSeparators));
  }
  const auto [separator, header_line] = find_header(path_, text, required);
  separator_ = separator;

  RowReader reader(path_, text, separator_);
  std::optional<CsvRow> row = reader.next();
  while (row && row->line < header_line) row = reader.next();
  if (!row) throw std::runtime_error(path_ + " is empty");
  header_ = std::move(*row);

  columns_ = required;
  columns_.insert(columns_.end(), optional.begin(), optional.end());
  respell_header();
  for (const std::string& column : required) find(column);

  while ((row = reader.next())) {
    learn_decimal_marks(*row);
    rows_.push_back(std::move(*row));
  }
}

// If the header lacks the exact name of a column, every name that differs from it only in case is
// respelt, unless it is the exact name of another column. find() refuses a name that occurs twice.
void CsvTable::respell_header() {
  for (const std::string& column : columns_) {
    if (contains(header_.fields, column)) continue;
    for (std::string& name : header_.fields) {
      if (sungpu::equal_ignoring_case(name, column) && !contains(columns_, name)) name = column;
    }
  }
}

// Only the required and optional columns count, because others may hold dates or lists.
void CsvTable::learn_decimal_marks(const CsvRow& row) {
  for (std::size_t k = 0; k < std::min(row.fields.size(), header_.fields.size()); ++k) {
    const std::string& field = row.fields[k];
    if (!contains(columns_, header_.fields[k]) || could_be_thousands(field) ||
        !sungpu::parse_number(comma_to_point(field)))
      continue;
    if (field.find('.') != std::string::npos) has_decimal_points_ = true;
    if (field.find(',') != std::string::npos) has_decimal_commas_ = true;
  }
}

std::size_t CsvTable::find(const std::string& column) const {
  const Names& names = header_.fields;
  const auto refuse = [&](const char* fault, const std::string& advice) {
    return std::runtime_error(
        fmt::format("{}:{}: the header has {} {}{}", path_, header_.line, fault, column, advice));
  };
  const auto found = std::find(names.begin(), names.end(), column);
  if (found == names.end()) {
    const auto alike = find_in_any_case(names, column);
    throw refuse("no column",
                 alike == names.end()
                     ? ""
                     : "; its " + *alike + " names another column, as case matters here");
  }
  if (std::count(found, names.end(), column) > 1) {
    throw refuse("two columns that could be", "; spell just one of them exactly so");
  }
  return found - names.begin();
}

const std::string& CsvTable::text(std::size_t row, const std::string& column) const {
  const std::size_t index = find(column);
  const Names& fields = rows_[row].fields;
  if (fields.size() != header_.fields.size()) {
    fail(row, fmt::format("the row has {} fields and the header {}{}", fields.size(),
                          header_.fields.size(),
                          fields.size() > header_.fields.size() ? "; " + quoting_advice() : ""));
  }
  return fields[index];
}

std::string CsvTable::quoting_advice() const {
  const char* separators = separator_ == ',' ? "commas" : separator_ == ';' ? "semicolons" : "tabs";
  return fmt::format("a field with {} needs quotes", separators);
}

CsvTable::Sequel CsvTable::sequel(std::size_t row, const std::string& column) const {
  text(row, column);  // refuses a row of another length than the header's
  const CsvRow& values = rows_[row];
  Sequel result;
  std::size_t k = find(column);
  if (values.quoted[k]) return result;
  for (++k; k < values.fields.size() && !values.quoted[k]; ++k) {
    const std::string& name = header_.fields[k];
    if (contains(columns_, name) || (!name.empty() && !result.text.empty())) break;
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
  // A comma for decimals or thousands moves the rest of the row to the right.
  const Sequel rest = sequel(row, column);
  if (separator_ == ',' && !rest.has_name &&
      sungpu::parse_number(rest.text.substr(0, rest.text.find(','))) &&
      text(row, column).find_first_not_of("+-0123456789") == std::string::npos) {
    refuse_cut_field(row, column);
  }
  return *sungpu::parse_number(with_decimal_point(row, column, text(row, column)));
}

std::string CsvTable::with_decimal_point(std::size_t row, const std::string& column,
                                         std::string_view numeral) const {
  std::string result = comma_to_point(numeral);
  if (!sungpu::parse_number(result)) {
    const bool grouped =
        !numeral.empty() && numeral.find_first_not_of("0123456789.,' ") == std::string_view::npos;
    fail(row, fmt::format("{} is '{}', which is not a number such as 1.5e-3{}", column, numeral,
                          grouped ? "; leave out thousands separators" : ""));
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

std::string csv_row(const Names& fields) {
  std::string row;
  for (const std::string& field : fields) {
    if (&field != fields.data()) row += ',';
    const std::string text = looks_like_formula(field) ? '\'' + field : field;
    // Spreadsheets may split at semicolons and tabs too, and what follows one could be a formula.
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
