#include "chemistry/reader/document.hpp"

#include <yaml-cpp/depthguard.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "core/text/text.hpp"

namespace kinetics {
namespace {

using sungpu::concat;

constexpr std::size_t kMostBytes = 64 * sungpu::kMebibyte;
constexpr std::size_t kMostRepeatedNodes = 1'000'000;
constexpr int kMostDepth = 100;

std::runtime_error too_deep(const std::string& path, int line) {
  return std::runtime_error(
      concat(path, ":", line, ": the nesting exceeds the limit of ", kMostDepth, " levels"));
}

// yaml-cpp scans to the end of a bracket before it looks at the depth, which can take minutes and
// gigabytes. This count is rough, so it leaves a wide margin for stray brackets in text.
void check_brackets(std::string_view text, const std::string& path) {
  int depth = 0;
  int line = 1;
  char skip_to = 0;  // the end of a comment or of quoted text
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      skip_to = 0;
    } else if (skip_to != 0) {
      if (c == skip_to) skip_to = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      skip_to = c == '#' ? '\n' : c;
    } else if (c == ']' || c == '}') {
      depth = std::max(depth - 1, 0);
    } else if ((c == '[' || c == '{') && ++depth > 1000 * kMostDepth) {
      throw too_deep(path, line);
    }
  }
}

// Walks the tree in the order of the file and through its aliases, as a reader does. What an alias
// repeats is known by lying behind the place already reached.
class TreeCheck {
 public:
  explicit TreeCheck(const std::string& path) : path_(path) {}

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited
  void visit(const YAML::Node& node, int depth) {
    const YAML::Mark mark = node.Mark();
    if (depth > kMostDepth) throw too_deep(path_, mark.line + 1);
    if (mark.pos < reached_) {
      count_repeat(node);
    } else {
      reached_ = node.IsScalar() ? mark.pos + 1 : mark.pos;
    }
    for (const auto& entry : node) {
      if (node.IsMap()) visit(entry.first, depth + 1);
      visit(node.IsMap() ? entry.second : entry, depth + 1);
    }
  }

 private:
  void count_repeat(const YAML::Node& node) {
    ++repeated_nodes_;
    repeated_bytes_ += node.Scalar().size();
    if (repeated_nodes_ > kMostRepeatedNodes || repeated_bytes_ > kMostBytes) {
      throw std::runtime_error(concat(path_, ": its aliases repeat more than the limit of ",
                                      kMostRepeatedNodes, " values or ",
                                      kMostBytes / sungpu::kMebibyte, " MiB"));
    }
  }

  const std::string& path_;
  int reached_ = 0;
  std::size_t repeated_nodes_ = 0, repeated_bytes_ = 0;
};

}  // namespace

YAML::Node load_document(const std::string& path) {
  const std::string text = sungpu::read_file(path, kMostBytes);
  check_brackets(text, path);
  try {
    YAML::Node root = YAML::Load(text);
    TreeCheck(path).visit(root, 1);
    return root;
  } catch (const YAML::DeepRecursion& error) {
    throw too_deep(path, error.mark.line + 1);
  } catch (const YAML::Exception& error) {
    throw std::runtime_error(
        concat(path, ":", error.mark.line + 1, ": this is not valid YAML: ", error.msg));
  }
}

}  // namespace kinetics
