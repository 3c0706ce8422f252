#include "chemistry/reader/node.hpp"

#include <algorithm>
#include <set>

#include "chemistry/reader/document.hpp"

namespace kinetics {

Node Node::load(const std::string& path) {
  Node root(load_document(path), std::make_shared<const std::string>(path), 1);
  if (!root.is_map()) root.fail("this is not a Cantera YAML file (ck2yaml converts Chemkin's)");
  return root;
}

std::vector<std::pair<std::string, Node>> Node::fields() const {
  if (!is_map()) fail("expected fields of the form 'name: value'");
  std::vector<std::pair<std::string, Node>> result;
  std::set<std::string> seen;
  for (const auto& field : yaml_) {
    const Node value = child(field.second, field.first);
    const std::string key = child(field.first, field.first).text();
    if (!seen.insert(key).second) value.fail("the field '", key, "' is given twice");
    result.emplace_back(key, value);
  }
  return result;
}

std::optional<Node> Node::find(const std::string& key, Match match) const {
  if (!is_map()) fail("expected fields of the form 'name: value', such as '", key, "'");
  std::optional<Node> found;
  for (const auto& field : yaml_) {
    const std::string& name = field.first.Scalar();
    if (match == Match::exact ? name != key : !sungpu::equal_ignoring_case(name, key)) continue;
    const Node value = child(field.second, field.first);
    if (found) value.fail("the field '", key, "' is given twice");
    found.emplace(value);
  }
  return found;
}

Node Node::operator[](const std::string& key) const {
  const std::optional<Node> field = find(key);
  if (!field) fail("the field '", key, "' is missing");
  return *field;
}

std::vector<Node> Node::items() const {
  if (!is_list()) fail("expected a list");
  std::vector<Node> result;
  for (const YAML::Node& item : yaml_) result.push_back(child(item, item));
  return result;
}

std::vector<Node> Node::items(std::size_t count) const {
  std::vector<Node> result = items();
  if (result.size() != count) fail("expected a list of ", count, ", but it has ", result.size());
  return result;
}

std::string Node::text() const {
  if (!is_text()) fail("expected a single value");
  return yaml_.Scalar();
}

bool Node::is(std::string_view keyword) const {
  return is_text() && sungpu::equal_ignoring_case(yaml_.Scalar(), keyword);
}

double Node::number() const {
  const std::optional<double> value = sungpu::parse_number(text());
  if (!value) fail("'", text(), "' is not a finite number");
  return *value;
}

std::string Node::text(const std::string& key, const std::string& otherwise) const {
  const std::optional<Node> field = find(key);
  return field ? field->text() : otherwise;
}

bool Node::flag(const std::string& key) const {
  const std::optional<Node> field = find(key);
  bool value = false;
  if (field && !YAML::convert<bool>::decode(field->yaml_, value)) {
    field->fail("'", key, "' must be true or false");
  }
  return value;
}

void Node::allow_only(const std::vector<std::string_view>& keys, const std::string& owner) const {
  for (const auto& field : fields()) {
    const auto matches = [&](auto key) { return sungpu::equal_ignoring_case(key, field.first); };
    if (std::none_of(keys.begin(), keys.end(), matches)) {
      field.second.fail("the field '", field.first, "' is not supported in ", owner);
    }
  }
}

}  // namespace kinetics
