#include "chemistry/reader/document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <filesystem>
#include <istream>
#include <stdexcept>
#include <streambuf>
#include <utility>

#include "core/text/text.hpp"

namespace sungpu::kinetics {
namespace {

// Limits on the files of one mechanism. For comparison, a mechanism of 30,000 reactions and 7,000
// species has up to about 10 MiB and a million values.
constexpr std::size_t kMostBytes = 20 * kMebibyte;
constexpr std::size_t kMostValues = 2'000'000;
constexpr std::size_t kMostEntries = 200'000;
constexpr std::size_t kMostRepeatedValues = 500'000;
constexpr std::size_t kMostLookahead = kMebibyte;
constexpr std::size_t kMostDepth = 100;

}  // namespace

// Builds a tree from yaml-cpp's parsing events, and is also the stream buffer from which yaml-cpp
// reads the text. yaml-cpp may scan to the end of a bracketed list or map before it sends any
// event, and it stores 150 bytes or more for each token on the way. To bound that memory, this
// class fails if yaml-cpp reads more than kMostLookahead bytes without completing a value.
class Documents::Parser : public YAML::EventHandler, private std::streambuf {
 public:
  Parser(Documents& documents, const std::string& path, std::string text)
      : documents_(documents), path_(path), text_(std::move(text)) {
    // A file in JSON's style is one large map in braces, which yaml-cpp would scan to its end
    // before sending an event. Putting "--- " in front of the map avoids that scan.
    if (trimmed(text_).substr(0, 1) == "{") text_.insert(text_.find('{'), "--- ");
    setg(text_.data(), text_.data(), text_.data());
  }

  const YamlValue* parse() {
    try {
      std::istream input(this);
      YAML::Parser(input).HandleNextDocument(*this);
    } catch (const YAML::Exception& error) {
      line_ = error.mark.line + 1;
      fail("this is not valid YAML: " + error.msg);
    }
    if (root_ == nullptr) OnNull(YAML::Mark(), YAML::NullAnchor);
    return root_;
  }

 private:
  using Kind = YamlValue::Kind;

  int_type underflow() override {
    constexpr std::ptrdiff_t kPiece = 4096;
    const std::ptrdiff_t count = std::min(kPiece, text_.data() + text_.size() - gptr());
    if (count == 0) return traits_type::eof();
    if (lookahead_ > kMostLookahead) {
      fail(
          fmt::format("the nesting exceeds the limit of {} levels, or the next value, comment or "
                      "bracket that of {} MiB",
                      kMostDepth, kMostLookahead / kMebibyte));
    }
    lookahead_ += count;
    setg(eback(), gptr(), gptr() + count);
    return traits_type::to_int_type(*gptr());
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(Kind::null, mark, anchor);
    close();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    open(Kind::text, mark, anchor, text);
    close();
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  // An alias that occurs inside the value that it refers to would nest without end, so it is
  // refused.
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    line_ = mark.line + 1;
    const YamlValue* value = anchors_.at(anchor);
    if (std::find(open_.begin(), open_.end(), value) != open_.end()) refuse_nesting();
    documents_.repeat(*value, path_);
    attach(*value);
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            const std::string& text = "") {
    if (!mark.is_null()) line_ = mark.line + 1;
    if (open_.size() == kMostDepth) refuse_nesting();
    if (documents_.values_.size() == kMostValues) {
      fail(fmt::format("the mechanism exceeds the limit of {} values", kMostValues));
    }
    documents_.values_.push_back({kind, line_, text, {}, {1, text.size()}});
    open_.push_back(&documents_.values_.back());
    if (anchor != YAML::NullAnchor) anchors_[anchor] = open_.back();
  }

  void close() {
    root_ = open_.back();
    open_.pop_back();
    if (!open_.empty()) attach(*root_);
  }

  void attach(const YamlValue& child) {
    lookahead_ = 0;
    YamlValue& parent = *open_.back();
    if (parent.children.size() == kMostEntries) {
      fail(fmt::format("a list or map exceeds the limit of {} values", kMostEntries));
    }
    parent.children.push_back(&child);
    parent.size.values += child.size.values;
    parent.size.bytes += child.size.bytes;
  }

  [[noreturn]] void refuse_nesting() const {
    fail(fmt::format("the nesting exceeds the limit of {} levels", kMostDepth));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", path_, line_, cause));
  }

  Documents& documents_;
  const std::string& path_;
  std::string text_;
  std::size_t lookahead_ = 0;  // the bytes given to yaml-cpp after the last complete value
  int line_ = 1;
  std::vector<YamlValue*> open_;  // the unfinished values, from the root inwards
  std::map<YAML::anchor_t, const YamlValue*> anchors_;
  const YamlValue* root_ = nullptr;  // the value that was closed last
};

const Documents::File& Documents::load(const std::string& path,
                                       std::optional<std::string_view> text) {
  std::error_code ignored;
  // A pipe, or text that stands for a missing file, has no canonical path, so its key is empty.
  // That key is unique, because only the first file can be of those kinds.
  const std::string key = std::filesystem::canonical(path, ignored);
  if (const auto known = files_.find(key); known != files_.end()) return known->second;

  std::string content = text ? cleaned_text(*text, path, kMostBytes) : read_file(path, kMostBytes);
  bytes_ += content.size();
  if (bytes_ > kMostBytes) {
    throw std::runtime_error(fmt::format(
        "with {}, the mechanism's files exceed the limit of {} MiB", path, kMostBytes / kMebibyte));
  }
  const YamlValue* root = Parser(*this, path, std::move(content)).parse();
  return files_.emplace(key, File{path, root}).first->second;
}

void Documents::repeat(const YamlValue& value, const std::string& path) {
  repeated_.values += value.size.values;
  repeated_.bytes += value.size.bytes;
  if (repeated_.values > kMostRepeatedValues || repeated_.bytes > kMostBytes) {
    throw std::runtime_error(
        fmt::format("{}: its aliases repeat more than the limit of {} values or {} MiB, counting "
                    "sections that are named again",
                    path, kMostRepeatedValues, kMostBytes / kMebibyte));
  }
}

}  // namespace sungpu::kinetics
