// Reads and writes CSV tables with a header. The reader takes files as people and spreadsheets save
// them, and the writer quotes fields as in RFC 4180.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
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
  static constexpr std::size_t kMostSeparators = 40'000'000;

  // Reads the file. Its header is the first row that contains the `required` column names,
  // separated by commas, semicolons or tabs. Rows above the header are skipped, and so are blank
  // rows.
  //
  // The `required` and `optional` names are matched without regard to case, spaces, hyphens and
  // underscores, so "T End" matches "T_end". However, a name in the file that equals one of those
  // names exactly is never matched to a different one.
  explicit CsvTable(std::string path, const std::vector<std::string>& required = {},
                    const std::vector<std::string>& optional = {});

  // Reads a file of at most `most_bytes` whose column names are not known in advance. `is_read`
  // says whether the program may read a column of a given name. The header is the first row with
  // the largest number of such names, and its names keep their spelling.
  using NameTest = std::function<bool(const std::string&)>;
  CsvTable(std::string path, const NameTest& is_read, std::size_t most_bytes);

  std::size_t rows() const { return rows_.size(); }
  const std::vector<std::string>& header() const { return header_.fields; }

  // Returns a row's fields, one for each name in the header, or throws if their numbers differ.
  const std::vector<std::string>& fields(std::size_t row) const;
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
  [[noreturn]] void fail_at_header(const std::string& cause) const;

 private:
  // Rates a row's fields as a header. The search for the header ends at a rating of
  // `best_possible`.
  using Rating = std::function<std::size_t(const std::vector<std::string>&)>;
  void read_rows(std::size_t most_bytes, const Rating& rating, std::size_t best_possible);
  void index_header(const NameTest& is_read);
  void respell_header(const std::vector<std::string>& columns);
  void learn_decimal_marks(const CsvRow& row);
  std::size_t find(const std::string& column) const;
  std::string quoting_advice() const;

  std::string path_;
  char separator_ = ',';
  bool has_decimal_points_ = false, has_decimal_commas_ = false;
  CsvRow header_;
  std::vector<bool> is_read_;  // for each column, whether the program may read it
  std::unordered_map<std::string, std::size_t> index_;  // of the names that the header has once
  std::vector<CsvRow> rows_;
};

// Returns one row and its newline, with quotes where they are needed. Text that a spreadsheet would
// run as a formula gets a leading apostrophe, which CsvTable removes when it reads the file.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace support
