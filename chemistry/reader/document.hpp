// Loads the YAML files of a mechanism as trees, within limits that bound the time and the memory
// needed to read them.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace kinetics {

// An amount of YAML: the number of values, and the bytes of their text.
struct YamlSize {
  std::size_t values = 0, bytes = 0;
};

// One value of a tree. A YAML::Node takes several times the memory, and yaml-cpp offers no way to
// stop while it builds a tree of them.
struct YamlValue {
  enum class Kind { null, text, list, map };

  Kind kind;
  int line;
  std::string text;
  std::vector<const YamlValue*> children;  // a list's items, or a map's keys and values in turn
  YamlSize size;                           // of the whole subtree, with its aliases expanded
};

// The files of one mechanism, which share the limits. All errors are std::runtime_error, and name
// the file and the cause.
class Documents {
 public:
  struct File {
    std::string path;
    const YamlValue* root;
  };

  // Each file is parsed only once, however its path is spelt. The result lives as long as this
  // object.
  const File& load(const std::string& path);

  // Counts a value that is about to be read once more, and throws if too much has been repeated.
  void repeat(const YamlValue& value, const std::string& path);

 private:
  class Parser;

  std::map<std::string, File> files_;  // by canonical path
  std::deque<YamlValue> values_;
  std::size_t bytes_ = 0;
  YamlSize repeated_;
};

}  // namespace kinetics
