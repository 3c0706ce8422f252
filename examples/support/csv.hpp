// Comma-separated tables with a header, quoted as in RFC 4180.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace support {

class CsvTable {
 public:
  // Blank rows are skipped.
  explicit CsvTable(std::string path);

  std::size_t rows() const { return rows_.size(); }

  // Column names are exact: t_end is not T_end. Errors name the file and the line.
  void require_columns(const std::vector<std::string>& columns) const;
  const std::string& text(std::size_t row, const std::string& column) const;
  double number(std::size_t row, const std::string& column) const;
  [[noreturn]] void fail(std::size_t row, const std::string& cause) const;

 private:
  struct Row {
    int line;
    std::vector<std::string> fields;
  };

  std::vector<Row> split(const std::string& content) const;
  std::size_t find(const std::string& column) const;

  std::string path_;
  Row header_;
  std::vector<Row> rows_;
};

// One row, with quotes where they are needed, and its newline.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace support
