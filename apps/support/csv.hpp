// Tables with a header, quoted as in RFC 4180: read as people and spreadsheets save them, and
// written so that a spreadsheet shows them as they are.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace support {

struct CsvRow {
  int line = 0;
  std::vector<std::string> fields;
  std::vector<bool> quoted;  // by field
};

// Every error names the file and the line.
class CsvTable {
 public:
  // The header is the first row that has the `required` columns between commas, semicolons or tabs.
  // What is above it is skipped, and so are blank rows. Required and `optional` columns may be
  // written in any case, but a name that is exactly one of them is never taken for another.
  explicit CsvTable(std::string path, const std::vector<std::string>& required = {},
                    const std::vector<std::string>& optional = {});

  std::size_t rows() const { return rows_.size(); }

  const std::string& text(std::size_t row, const std::string& column) const;
  double number(std::size_t row, const std::string& column) const;

  // A number from that field, with a point for its decimal comma if it has one. The mark in 101,325
  // or 101.325 could also set off thousands: it is refused unless the file's other numbers tell.
  std::string with_decimal_point(std::size_t row, const std::string& column,
                                 std::string_view numeral) const;

  // A field that holds the separator and lacks quotes is cut into several. If the header has
  // columns to spare, the row's length does not show it, so readers look at what follows the field:
  // the next text in a column that they do not read, and that in any unnamed columns after it.
  struct Sequel {
    std::string text;       // joined by commas; empty if the field has quotes
    bool has_name = false;  // whether the column in which it starts has one
  };
  Sequel sequel(std::size_t row, const std::string& column) const;
  [[noreturn]] void refuse_cut_field(std::size_t row, const std::string& column) const;

  [[noreturn]] void fail(std::size_t row, const std::string& cause) const;

 private:
  void respell_header();
  void learn_decimal_marks(const CsvRow& row);
  std::size_t find(const std::string& column) const;
  std::string quoting_advice() const;

  std::string path_;
  std::vector<std::string> columns_;  // required and optional
  char separator_ = ',';
  bool has_decimal_points_ = false, has_decimal_commas_ = false;
  CsvRow header_;
  std::vector<CsvRow> rows_;
};

// One row, with quotes where they are needed, and its newline. Text that a spreadsheet would run as
// a formula gets a leading apostrophe, which CsvTable takes off again.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace support
