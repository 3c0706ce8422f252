#include "support/csv.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/text.hpp"

namespace support {

CsvTable::CsvTable(std::string path) : path_(std::move(path)), rows_(split(read_file(path_))) {
  if (rows_.empty()) throw std::runtime_error(path_ + " is empty");
  header_ = rows_.front();
  rows_.erase(rows_.begin());
}

std::vector<CsvTable::Row> CsvTable::split(const std::string& content) const {
  std::vector<Row> rows;
  int line = 1;
  Row row{line, {}};
  std::string field;
  bool quoted = false;
  for (std::size_t k = 0; k <= content.size(); ++k) {
    const char c = k < content.size() ? content[k] : '\n';
    const char next = k + 1 < content.size() ? content[k + 1] : '\0';
    const bool ends_line = c == '\n' || (c == '\r' && next != '\n');
    if (ends_line) ++line;

    if (c == '"' && quoted && next == '"') {
      field += content[++k];
    } else if (c == '"' && (quoted || trimmed(field).empty())) {
      quoted = !quoted;
    } else if (quoted || (c != ',' && !ends_line)) {
      field += c;
    } else {
      row.fields.emplace_back(trimmed(std::exchange(field, {})));
      if (!ends_line) continue;
      const auto blank = [](const std::string& text) { return text.empty(); };
      if (!std::all_of(row.fields.begin(), row.fields.end(), blank)) rows.push_back(row);
      row = {line, {}};
    }
  }
  if (quoted) throw std::runtime_error(concat(path_, ":", row.line, ": a quote is never closed"));
  return rows;
}

std::size_t CsvTable::find(const std::string& column) const {
  const auto& names = header_.fields;
  const auto found = std::find(names.begin(), names.end(), column);
  const auto refuse = [&](const auto&... cause) {
    return std::runtime_error(concat(path_, ":", header_.line, ": the header has ", cause...));
  };
  if (found == names.end()) {
    throw refuse("no column ", column,
                 "; it must be the first row, with exact names between commas");
  }
  if (std::count(found, names.end(), column) > 1) throw refuse("the column ", column, " twice");
  return found - names.begin();
}

void CsvTable::require_columns(const std::vector<std::string>& columns) const {
  for (const std::string& column : columns) find(column);
}

const std::string& CsvTable::text(std::size_t row, const std::string& column) const {
  const std::size_t index = find(column);
  const std::vector<std::string>& fields = rows_[row].fields;
  if (fields.size() != header_.fields.size()) {
    fail(row,
         concat("the row has ", fields.size(), " fields and the header ", header_.fields.size(),
                fields.size() > header_.fields.size() ? "; a field with commas needs quotes" : ""));
  }
  return fields[index];
}

double CsvTable::number(std::size_t row, const std::string& column) const {
  const std::string& field = text(row, column);
  const std::optional<double> value = parse_number(field);
  if (!value) fail(row, concat(column, " is '", field, "', which is not a number such as 1.5e-3"));
  return *value;
}

void CsvTable::fail(std::size_t row, const std::string& cause) const {
  throw std::runtime_error(concat(path_, ":", rows_[row].line, ": ", cause));
}

std::string csv_row(const std::vector<std::string>& fields) {
  std::string row;
  for (const std::string& field : fields) {
    if (&field != fields.data()) row += ',';
    const bool quote = field.find_first_of(",\"\r\n") != std::string::npos;
    if (quote) row += '"';
    for (const char c : field) row.append(c == '"' ? 2 : 1, c);
    if (quote) row += '"';
  }
  return row + '\n';
}

}  // namespace support
