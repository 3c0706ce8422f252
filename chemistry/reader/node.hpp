// A YAML node that knows which file it came from, so that error messages can give the file and the
// line.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chemistry/reader/document.hpp"
#include "core/text/text.hpp"

namespace sungpu::kinetics {

class Node {
 public:
  // Returns the root node of a file. The root and all nodes below it stay valid as long as
  // `documents` exists. If `text` is given, it stands for the content of the file.
  static Node load(Documents& documents, const std::string& path,
                   std::optional<std::string_view> text = {});

  const std::string& path() const { return *path_; }
  std::string file_and_line() const { return fmt::format("{}:{}", path(), line_); }
  const YamlValue& value() const { return *value_; }
  bool is_map() const { return value_->kind == YamlValue::Kind::map; }
  bool is_list() const { return value_->kind == YamlValue::Kind::list; }
  bool is_text() const { return value_->kind == YamlValue::Kind::text; }

  // Returns whether this node is the given keyword, in upper or lower case.
  bool is(std::string_view keyword) const;

  // Says how find() compares keys. Keys that the file format defines may be in upper or lower case.
  // Names that the user chose, such as those of species, may need an exact match.
  enum class Match { any_case, exact };

  // Each of these accessors throws if the node is not of the kind that it reads: a map, a list or
  // text.
  std::optional<Node> find(const std::string& key, Match match = Match::any_case) const;
  Node operator[](const std::string& key) const;
  std::vector<std::pair<std::string, Node>> fields() const;
  std::vector<Node> items() const;
  std::vector<Node> items(std::size_t count) const;
  std::string text() const;
  double number() const;

  // These two functions read an optional field of a map. If the field is missing, text() returns
  // `otherwise` and flag() returns false.
  std::string text(const std::string& key, const std::string& otherwise) const;
  bool flag(const std::string& key) const;

  // Refuses any field that is not among `keys`, because ignoring it could change the chemistry
  // unnoticed.
  void allow_only(const std::vector<std::string_view>& keys, const std::string& owner) const;

  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) const {
    throw std::runtime_error(file_and_line() + ": " +
                             fmt::format(cause, std::forward<Values>(values)...));
  }

 private:
  Node(const YamlValue* value, const std::string* path, int line)
      : value_(value), path_(path), line_(line) {}

  // Returns child k of this node. Error messages about it give the line of child `marker`. For a
  // map's value, the marker is its key.
  Node child(std::size_t k, std::size_t marker) const {
    return {value_->children[k], path_, value_->children[marker]->line};
  }

  const YamlValue* value_;
  const std::string* path_;
  int line_;
};

}  // namespace sungpu::kinetics
