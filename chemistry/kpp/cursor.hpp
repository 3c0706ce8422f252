// A position in one KPP file, which knows how to pass comments and inline code.
#pragma once

#include <string>
#include <string_view>

#include "chemistry/kpp/statement.hpp"

namespace sungpu::kinetics::kpp {

class Cursor {
 public:
  // The text must outlive the cursor.
  Cursor(std::string_view text, const std::string& path);

  const Place& place() const { return place_; }

  // Passes blanks, line ends and comments, and returns whether anything is left.
  bool skip_blanks();

  // Passes the next character if it is `c`, and returns whether it was.
  bool take(char c);

  // Passes and returns the letters, digits and underscores that follow.
  std::string_view take_word();

  // Passes and returns a command's argument, which is empty if there is none. No second argument
  // may follow on the same line.
  std::string take_argument();

  // Passes the text up to the next semicolon, the next command or the end of the file, and returns
  // it in the form that Statement describes.
  std::string take_statement();

  // Passes the text after #INLINE, up to and including #ENDINLINE.
  void skip_inline_code();

 private:
  void advance(std::size_t bytes);
  bool at_end_of_statement() const { return rest_.empty() || rest_[0] == ';' || rest_[0] == '#'; }

  std::string_view rest_;
  Place place_;
};

}  // namespace sungpu::kinetics::kpp
