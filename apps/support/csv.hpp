// Reads and writes CSV tables with a header. The reader takes files as people and spreadsheets save
// them, and the writer quotes fields as in RFC 4180.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace support {

struct CsvRow {
  int line = 0;
  std::vector<std::string> fields;
  std::vector<bool> quoted;  // for each field, whether it had quotes
};

// Every error names the file and the line.
class CsvTable {
 public:
  // The header is the first row that has the `required` columns between commas, semicolons or tabs.
  // What is above it is skipped, and so are blank rows. Required and `optional` columns may be
  // written in any case and with other gaps, as in "T End", but a name that is exactly one of them
  // is never taken for another.
  explicit CsvTable(std::string path, const std::vector<std::string>& required = {},
                    const std::vector<std::string>& optional = {});

  std::size_t rows() const { return rows_.size(); }

  const std::string& text(std::size_t row, const std::string& column) const;
  double number(std::size_t row, const std::string& column) const;

  // Returns `numeral`, which comes from the given field, with a decimal point and without thousands
  // separators. The mark in 101,325 or 101.325 could be either, so such a number is refused unless
  // the file's other numbers show which mark it uses for decimals.
  std::string with_decimal_point(std::size_t row, const std::string& column,
                                 std::string_view numeral) const;

  // A field that holds the separator but lacks quotes is cut into several. If the header has spare
  // columns, the length of the row does not reveal this. A Sequel is the text that may be the rest
  // of such a field: the next text in a column that is not read, and that of any unnamed columns
  // after it.
  struct Sequel {
    std::string text;       // joined by commas; empty if the field has quotes
    bool has_name = false;  // whether the text starts in a named column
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

// Returns one row and its newline, with quotes where they are needed. Text that a spreadsheet would
// run as a formula gets a leading apostrophe, which CsvTable takes off again.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace support
