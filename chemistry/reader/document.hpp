// Loads the YAML files of a mechanism as trees. Limits on their size keep a faulty or hostile file
// from using unbounded time or memory.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sungpu::kinetics {

// An amount of YAML: the number of values, and the bytes of their text.
struct YamlSize {
  std::size_t values = 0, bytes = 0;
};

// One value in the tree of a YAML file. This type is used instead of YAML::Node, which takes
// several times the memory. Also, yaml-cpp cannot be stopped while it builds its own tree, so the
// limits on size could not be enforced.
struct YamlValue {
  enum class Kind { null, text, list, map };

  Kind kind;
  int line;
  std::string text;
  std::vector<const YamlValue*> children;  // a list's items, or a map's keys and values in turn
  YamlSize size;                           // of the whole subtree, with its aliases expanded
};

// Owns the parsed files of one mechanism. The limits on size apply to all of these files together.
// Every error is a std::runtime_error that names the file and the cause.
class Documents {
 public:
  struct File {
    std::string path;
    const YamlValue* root;
  };

  // Each file is parsed only once, however its path is spelt. The result lives as long as this
  // object. If `text` is given, it stands for the content of the file.
  const File& load(const std::string& path, std::optional<std::string_view> text = {});

  // Records that `value` is about to be read again, through a YAML alias or because a phase names
  // it twice. Throws once the repeated values exceed a limit, since a small file could otherwise
  // expand to a huge mechanism.
  void repeat(const YamlValue& value, const std::string& path);

 private:
  class Parser;

  std::map<std::string, File> files_;  // by canonical path
  std::deque<YamlValue> values_;
  std::size_t bytes_ = 0;
  YamlSize repeated_;
};

}  // namespace sungpu::kinetics
