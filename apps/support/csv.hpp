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

// A CSV file that has been read into memory. Every error message names the file and the line.
class CsvTable {
 public:
  // Reads the file. Its header is the first row that contains the `required` column names,
  // separated by commas, semicolons or tabs. Rows above the header are skipped, and so are blank
  // rows.
  //
  // The `required` and `optional` names are matched without regard to case, spaces, hyphens and
  // underscores, so "T End" matches "T_end". However, a name in the file that equals one of those
  // names exactly is never matched to a different one.
  explicit CsvTable(std::string path, const std::vector<std::string>& required = {},
                    const std::vector<std::string>& optional = {});

  std::size_t rows() const { return rows_.size(); }

  const std::string& text(std::size_t row, const std::string& column) const;
  double number(std::size_t row, const std::string& column) const;

  // Returns `numeral`, which comes from the given field, with a decimal point and without thousands
  // separators. In 101,325 or 101.325, the comma or point could mark either thousands or decimals.
  // Such a number is refused, unless the file shows which character it uses for decimals.
  std::string with_decimal_point(std::size_t row, const std::string& column,
                                 std::string_view numeral) const;

  // A field that contains the separator but lacks quotes is cut into several fields. If the header
  // has spare columns, the row may still have the right length, so the cut would go unnoticed. A
  // Sequel is the text that may be the remainder of such a field. It starts at the next non-empty
  // field, provided that the program does not read its column, and it continues through any unnamed
  // columns.
  struct Sequel {
    std::string text;       // the parts, joined by commas; empty if the first field has quotes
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
// run as a formula gets a leading apostrophe, which CsvTable removes when it reads the file.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace support
