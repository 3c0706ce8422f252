#include "chemistry/reader/node.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

namespace sungpu::kinetics {

Node Node::load(Documents& documents, const std::string& path,
                std::optional<std::string_view> text) {
  const Documents::File& file = documents.load(path, text);
  Node root(file.root, &file.path, 1);
  if (!root.is_map()) root.fail("this is not a Cantera YAML file (ck2yaml converts Chemkin's)");
  return root;
}

std::vector<std::pair<std::string, Node>> Node::fields() const {
  if (!is_map()) fail("expected fields of the form 'name: value'");
  std::vector<std::pair<std::string, Node>> result;
  std::set<std::string> seen;
  for (std::size_t k = 0; k < value_->children.size(); k += 2) {
    const Node value = child(k + 1, k);
    const std::string key = child(k, k).text();
    if (!seen.insert(key).second) value.fail("the field '{}' is given twice", key);
    result.emplace_back(key, value);
  }
  return result;
}

std::optional<Node> Node::find(const std::string& key, Match match) const {
  if (!is_map()) fail("expected fields of the form 'name: value', such as '{}'", key);
  std::optional<Node> found;
  for (std::size_t k = 0; k < value_->children.size(); k += 2) {
    const std::string& name = value_->children[k]->text;
    if (match == Match::exact ? name != key : !equal_ignoring_case(name, key)) continue;
    const Node value = child(k + 1, k);
    if (found) value.fail("the field '{}' is given twice", key);
    found.emplace(value);
  }
  return found;
}

Node Node::operator[](const std::string& key) const {
  const std::optional<Node> field = find(key);
  if (!field) fail("the field '{}' is missing", key);
  return *field;
}

std::vector<Node> Node::items() const {
  if (!is_list()) fail("expected a list");
  std::vector<Node> result;
  result.reserve(value_->children.size());
  for (std::size_t k = 0; k < value_->children.size(); ++k) result.push_back(child(k, k));
  return result;
}

std::vector<Node> Node::items(std::size_t count) const {
  std::vector<Node> result = items();
  if (result.size() != count) fail("expected a list of {}, but it has {}", count, result.size());
  return result;
}

std::string Node::text() const {
  if (!is_text()) fail("expected a single value");
  return value_->text;
}

bool Node::is(std::string_view keyword) const {
  return is_text() && equal_ignoring_case(value_->text, keyword);
}

double Node::number() const {
  const std::optional<double> value = parse_number(text());
  if (!value) fail("'{}' is not a finite number", text());
  return *value;
}

std::string Node::text(const std::string& key, const std::string& otherwise) const {
  const std::optional<Node> field = find(key);
  return field ? field->text() : otherwise;
}

bool Node::flag(const std::string& key) const {
  const std::optional<Node> field = find(key);
  bool value = false;
  if (field && !YAML::convert<bool>::decode(YAML::Node(field->value_->text), value)) {
    field->fail("'{}' must be true or false", key);
  }
  return value;
}

void Node::allow_only(const std::vector<std::string_view>& keys, const std::string& owner) const {
  for (const auto& field : fields()) {
    const auto matches = [&](auto key) { return equal_ignoring_case(key, field.first); };
    if (std::none_of(keys.begin(), keys.end(), matches)) {
      field.second.fail("the field '{}' is not supported in {}", field.first, owner);
    }
  }
}

}  // namespace sungpu::kinetics
