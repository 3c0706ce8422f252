#include "support/csv.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/text/text.hpp"

namespace support {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMostBytes = 256 * sungpu::kMebibyte;
constexpr std::size_t kMostRowBytes = sungpu::kMebibyte;
constexpr int kMostRowsAboveHeader = 100;
constexpr std::string_view kSeparators = ",;\t";

bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Looks past apostrophes, so that adding one can always be undone.
bool looks_like_formula(std::string_view field) {
  const std::size_t first = field.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(field[first]) != std::string_view::npos &&
         !sungpu::parse_number(field);
}

// Without blanks around it, and without the apostrophe that guards a formula.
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

// Like 1,400 or 101.325, and unlike 0,125 or 2508.356.
bool could_be_thousands(std::string_view numeral) {
  if (!numeral.empty() && (numeral[0] == '+' || numeral[0] == '-')) numeral.remove_prefix(1);
  const std::size_t mark = numeral.find_first_of(".,");
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  return mark >= 1 && mark <= 3 && numeral.size() == mark + 4 && numeral[0] != '0' &&
         std::all_of(numeral.begin() + mark + 1, numeral.end(), is_digit);
}

// Splits text into rows of trimmed fields.
class RowReader {
 public:
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // The next row that is not blank. There is none at the end, or after a fault.
  std::optional<CsvRow> next() {
    while (!rest_.empty()) {
      CsvRow row = read_row();
      if (!fault_.empty()) break;
      const auto blank = [](const std::string& field) { return field.empty(); };
      if (!std::all_of(row.fields.begin(), row.fields.end(), blank)) return row;
    }
    return std::nullopt;
  }

  // Line and cause; empty if all is well.
  const std::string& fault() const { return fault_; }

 private:
  CsvRow read_row() {
    const std::string_view text = rest_.substr(0, kMostRowBytes);
    CsvRow row{line_, {}, {}};
    std::string field;
    bool quoted = false;
    bool begun = false;
    bool had_quotes = false;
    std::size_t k = 0;
    for (; k < text.size() && (quoted || text[k] != '\n'); ++k) {
      const char c = text[k];
      if (c == '\n') ++line_;
      if (c == '"' && quoted && text.substr(k + 1, 1) == "\"") {
        field += text[++k];
        begun = true;
      } else if (c == '"' && (quoted || !begun)) {
        quoted = !quoted;
        had_quotes = true;
      } else if (c == separator_ && !quoted) {
        row.fields.push_back(value_of(std::exchange(field, {})));
        row.quoted.push_back(std::exchange(had_quotes, false));
        begun = false;
      } else {
        field += c;
        begun = begun || (c != ' ' && c != '\t');
      }
    }
    row.fields.push_back(value_of(field));
    row.quoted.push_back(had_quotes);
    rest_.remove_prefix(std::min(k + 1, rest_.size()));
    ++line_;

    if (k == kMostRowBytes) {
      fault_ = sungpu::concat(row.line, ": the row exceeds the limit of ",
                              kMostRowBytes / sungpu::kMebibyte, " MiB",
                              quoted ? ", or a quote is never closed" : "");
    } else if (quoted) {
      fault_ = sungpu::concat(row.line, ": a quote is never closed");
    }
    return row;
  }

  std::string_view rest_;
  char separator_;
  int line_ = 1;
  std::string fault_;
};

struct Layout {
  char separator = ',';
  int rows_above_header = 0;
};

// The header is the row with the most of these columns, so that a complaint about a missing one
// names the right line.
Layout find_layout(std::string_view text, const Names& columns) {
  Layout best;
  std::size_t most = 0;
  for (const char separator : kSeparators) {
    RowReader reader(text, separator);
    for (int above = 0; above <= kMostRowsAboveHeader && most < columns.size(); ++above) {
      const std::optional<CsvRow> row = reader.next();
      if (!row) break;
      const std::size_t found = std::count_if(columns.begin(), columns.end(), [&](auto& column) {
        return std::any_of(row->fields.begin(), row->fields.end(),
                           [&](auto& field) { return sungpu::equal_ignoring_case(field, column); });
      });
      if (found <= most) continue;
      most = found;
      best = {separator, above};
    }
  }
  return best;
}

}  // namespace

CsvTable::CsvTable(std::string path, const Names& required, const Names& optional)
    : path_(std::move(path)) {
  const std::string content = sungpu::read_file(path_, kMostBytes);
  const Layout layout = find_layout(content, required);
  separator_ = layout.separator;

  RowReader reader(content, separator_);
  const auto next_row = [&] {
    std::optional<CsvRow> row = reader.next();
    if (!reader.fault().empty())
      throw std::runtime_error(sungpu::concat(path_, ":", reader.fault()));
    return row;
  };
  for (int k = 0; k < layout.rows_above_header; ++k) next_row();
  std::optional<CsvRow> row = next_row();
  if (!row) throw std::runtime_error(path_ + " is empty");
  header_ = std::move(*row);

  columns_ = required;
  columns_.insert(columns_.end(), optional.begin(), optional.end());
  respell_header(columns_);
  for (const std::string& column : required) find(column);

  while ((row = next_row())) rows_.push_back(std::move(*row));
  learn_decimal_marks(columns_);
}

// A column that the header lacks takes every name that differs from it just in case, and is not
// that of another column. If it takes two, find() refuses it.
void CsvTable::respell_header(const Names& columns) {
  for (const std::string& column : columns) {
    if (contains(header_.fields, column)) continue;
    for (std::string& name : header_.fields) {
      if (sungpu::equal_ignoring_case(name, column) && !contains(columns, name)) name = column;
    }
  }
}

// Only the named columns count: others may hold dates or lists.
void CsvTable::learn_decimal_marks(const Names& columns) {
  for (std::size_t k = 0; k < header_.fields.size(); ++k) {
    if (!contains(columns, header_.fields[k])) continue;
    for (const CsvRow& row : rows_) {
      if (k >= row.fields.size()) continue;
      const std::string& field = row.fields[k];
      if (could_be_thousands(field) || !sungpu::parse_number(comma_to_point(field))) continue;
      if (field.find('.') != std::string::npos) has_decimal_points_ = true;
      if (field.find(',') != std::string::npos) has_decimal_commas_ = true;
    }
  }
}

std::size_t CsvTable::find(const std::string& column) const {
  const Names& names = header_.fields;
  const auto refuse = [&](const auto&... cause) {
    return std::runtime_error(
        sungpu::concat(path_, ":", header_.line, ": the header has ", cause...));
  };
  const auto found = std::find(names.begin(), names.end(), column);
  if (found == names.end()) {
    const auto alike = std::find_if(names.begin(), names.end(), [&](auto& name) {
      return sungpu::equal_ignoring_case(name, column);
    });
    if (alike == names.end()) throw refuse("no column ", column);
    throw refuse("no column ", column, "; its ", *alike,
                 " names another column, as case matters here");
  }
  if (std::count(found, names.end(), column) > 1) {
    throw refuse("two columns that could be ", column, "; spell just one of them exactly so");
  }
  return found - names.begin();
}

const std::string& CsvTable::text(std::size_t row, const std::string& column) const {
  const std::size_t index = find(column);
  const Names& fields = rows_[row].fields;
  if (fields.size() != header_.fields.size()) {
    fail(row, sungpu::concat("the row has ", fields.size(), " fields and the header ",
                             header_.fields.size(),
                             fields.size() > header_.fields.size() ? "; " + quoting_advice() : ""));
  }
  return fields[index];
}

std::string CsvTable::quoting_advice() const {
  const char* separators = separator_ == ',' ? "commas" : separator_ == ';' ? "semicolons" : "tabs";
  return sungpu::concat("a field with ", separators, " needs quotes");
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
  fail(row, sungpu::concat(column, " is '", text(row, column), "', but seems to go on with '",
                           rest.text, "' in the next column; ", quoting_advice(),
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
    fail(row, sungpu::concat(column, " is '", numeral, "', which is not a number such as 1.5e-3",
                             grouped ? "; leave out thousands separators" : ""));
  }
  if (!could_be_thousands(numeral)) return result;

  const std::size_t mark = result.find('.');
  const bool is_decimal = numeral[mark] == ','
                              ? has_decimal_commas_ && !has_decimal_points_
                              : separator_ == ',' || (has_decimal_points_ && !has_decimal_commas_);
  if (!is_decimal) {
    fail(row, sungpu::concat(column, " has '", numeral, "', where '", numeral[mark],
                             "' could mark thousands or decimals; write ", result.erase(mark, 1),
                             " or ", numeral, "0"));
  }
  return result;
}

void CsvTable::fail(std::size_t row, const std::string& cause) const {
  throw std::runtime_error(sungpu::concat(path_, ":", rows_[row].line, ": ", cause));
}

std::string csv_row(const Names& fields) {
  std::string row;
  for (const std::string& field : fields) {
    if (&field != fields.data()) row += ',';
    // Spreadsheets may split at semicolons and tabs too, and what follows one could be a formula.
    const bool quote = field.find_first_of(",;\t\"\r\n") != std::string::npos;
    if (quote) row += '"';
    if (looks_like_formula(field)) row += '\'';
    for (const char c : field) row.append(c == '"' ? 2 : 1, c);
    if (quote) row += '"';
  }
  return row + '\n';
}

}  // namespace support
