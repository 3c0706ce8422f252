// A YAML node that knows its file, so that every complaint can name file and line.
#pragma once

#include <yaml-cpp/yaml.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/text.hpp"

namespace kinetics {

class Node {
 public:
  static Node load(const std::string& path);

  const std::string& path() const { return *path_; }
  std::string file_and_line() const { return sungpu::concat(path(), ":", line_); }
  bool is_map() const { return yaml_.IsMap(); }
  bool is_list() const { return yaml_.IsSequence(); }
  bool is_text() const { return yaml_.IsScalar(); }

  // Whether this is that keyword, in any case.
  bool is(std::string_view keyword) const;

  // The format's own fields may be in any case; in names that the user chose, case can matter.
  enum class Match { any_case, exact };

  // Each of these refuses a node of another kind.
  std::optional<Node> find(const std::string& key, Match match = Match::any_case) const;
  Node operator[](const std::string& key) const;
  std::vector<std::pair<std::string, Node>> fields() const;
  std::vector<Node> items() const;
  std::vector<Node> items(std::size_t count) const;
  std::string text() const;
  double number() const;

  // Of an optional field.
  std::string text(const std::string& key, const std::string& otherwise) const;
  bool flag(const std::string& key) const;

  // Refuses any other field: to ignore one could change the chemistry unnoticed.
  void allow_only(const std::vector<std::string_view>& keys, const std::string& owner) const;

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw std::runtime_error(sungpu::concat(file_and_line(), ": ", parts...));
  }

 private:
  Node(const YAML::Node& yaml, std::shared_ptr<const std::string> path, int line)
      : yaml_(yaml), path_(std::move(path)), line_(line) {}

  // A field is known by the line of its key.
  Node child(const YAML::Node& yaml, const YAML::Node& marker) const {
    return {yaml, path_, marker.Mark().is_null() ? line_ : marker.Mark().line + 1};
  }

  // Assigning to a YAML::Node would write through to the document, so a Node is never assigned.
  const YAML::Node yaml_;
  std::shared_ptr<const std::string> path_;
  int line_;
};

}  // namespace kinetics
