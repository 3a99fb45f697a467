#include "codecs/stablehlo/stripping.hpp"

#include <array>
#include <map>
#include <set>

#include "codecs/stablehlo/labels.hpp"
#include "codecs/stablehlo/survey.hpp"

namespace ulpscope::stablehlo {
namespace {

/// A module that does not parse is taken as empty, and so its aliases name nothing.
syntax::Module parse_if_sound(const Scanner& file) {
  syntax::Module module;
  fault_of([&] { module = syntax::parse(file); });
  return module;
}

/// Where the operations of each function that is never called begin, and where they end.
std::map<const char*, const char*> unused_bodies(const syntax::Module& module,
                                                 const Scanner& file) {
  std::map<const char*, const char*> bodies;
  fault_of([&] {
    const Survey found = survey(module, file);
    const std::set<const syntax::Function*> used{std::from_range, found.functions};
    for (const syntax::Function& function : module.functions) {
      if (function.body && !function.body->operations.empty() && !used.contains(&function)) {
        bodies[function.body->operations[0].text.data()] = function.body->end.data();
      }
    }
  });
  return bodies;
}

/// MLIR lets any tool add an attribute under its dialect's name, and any other discard it.
bool is_discardable(std::string_view name) {
  return name.contains('.') && !name.starts_with("ulpscope.") && !name.starts_with("stablehlo.") &&
         !std::string_view{"%@#!^0123456789"}.contains(name[0]);
}

/// Copies the text a token at a time.
class Stripper {
 public:
  explicit Stripper(std::string_view text) : text_{text}, copied_to_{text.data()} {}

  std::string run() && {
    while (!scanner_.at_end()) {
      if (!pass_unused_body() && !pass_location_alias() && !rewrite_location()) {
        copy_token();
      }
    }
    stripped_.erase(stripped_.find_last_not_of(" \n") + 1);
    return std::move(stripped_) + '\n';
  }

 private:
  /// The scanner after one token or bracket, unless the text breaks off within it.
  static std::optional<Scanner> after_skip(Scanner scanner) {
    return fault_of([&] { scanner.skip(); }) ? std::nullopt : std::optional{scanner};
  }

  /// At the bracket that follows `loc`, if that comes next.
  static std::optional<Scanner> location_at(Scanner scanner) {
    return scanner.accept_word("loc") && scanner.peek() == '(' ? std::optional{scanner}
                                                               : std::nullopt;
  }

  [[nodiscard]] Scanner from(const char* place) const {
    return scanner_.within(text_.substr(static_cast<std::size_t>(place - text_.data())));
  }

  /// Of what lies between two tokens, only the last line end and the indent stay.
  void copy_gap() {
    const std::string_view gap{copied_to_, scanner_.mark()};
    const std::size_t line_end = gap.find_last_of("\r\n");
    if (line_end != gap.npos && !stripped_.empty()) {
      stripped_ += '\n';
    }
    stripped_ += gap.substr(line_end + 1);
  }

  void resume_at(const Scanner& next) {
    const std::string_view passed = next.since(scanner_.mark());
    copied_to_ = passed.data() + passed.size();
    scanner_ = next;
  }

  bool pass_unused_body() {
    const auto body = unused_bodies_.find(scanner_.mark());
    if (body != unused_bodies_.end()) {
      resume_at(from(body->second));
    }
    return body != unused_bodies_.end();
  }

  /// `#loc3 = loc(...)`
  bool pass_location_alias() {
    if (scanner_.peek() != '#') {
      return false;
    }
    auto ahead = after_skip(scanner_);
    const auto location = ahead && ahead->accept("=") ? location_at(*ahead) : std::nullopt;
    const auto next = location.and_then(after_skip);
    if (next) {
      resume_at(*next);
    }
    return next.has_value();
  }

  bool rewrite_location() {
    const auto location = location_at(scanner_);
    const auto next = location.and_then(after_skip);
    if (!next) {
      return false;
    }
    if (const std::string name = labels_.of(next->since(location->mark())); !name.empty()) {
      copy_gap();
      stripped_ += "loc(" + quoted(name) + ")";
    }
    resume_at(*next);
    return true;
  }

  void copy_token() {
    copy_gap();
    Scanner next = after_one_token();
    const std::string_view token = next.since(scanner_.mark());
    const bool is_string = token.size() > 1 && token[0] == '"';
    const bool is_key = next.peek() == '=' || (is_in_resources_ && next.peek() == ':');
    stripped_ += is_string && !is_key && is_unread(token) ? R"("")" : token;

    is_in_resources_ |= scanner_.sees("{-#");
    if (previous_tokens_[0] == "dense_resource") {
      used_resources_.insert(unquoted(token));
    }
    previous_tokens_[0] = std::exchange(previous_tokens_[1], token);
    resume_at(next);
    if (is_key && next.mark() > discarded_to_ && is_discardable(unquoted(token))) {
      fault_of([&] {
        next.expect("=");
        next.value();
        discarded_to_ = next.mark();
      });
    }
  }

  /// A bracket counts as a token here, and so does a quote that is never closed.
  [[nodiscard]] Scanner after_one_token() const {
    Scanner next = scanner_;
    if (!std::string_view{"([{<>}])"}.contains(next.peek())) {
      if (const auto skipped = after_skip(next)) {
        return *skipped;
      }
    }
    next.accept({next.mark(), 1});
    return next;
  }

  [[nodiscard]] bool is_unread(std::string_view string) const {
    return is_in_resources_ ? !used_resources_.contains(unquoted(previous_tokens_[0]))
                            : string.data() < discarded_to_;
  }

  std::string_view text_;
  TextIndex index_{text_};
  Scanner file_{text_, index_};
  syntax::Module module_ = parse_if_sound(file_);
  Labels labels_{module_, file_, Labels::Files::left_out};
  std::map<const char*, const char*> unused_bodies_ = unused_bodies(module_, file_);

  Scanner scanner_ = file_;
  const char* copied_to_;
  /// The end of the value of the latest discardable attribute.
  const char* discarded_to_ = text_.data();
  /// The last but one, and the last.
  std::array<std::string_view, 2> previous_tokens_;
  bool is_in_resources_ = false;
  std::set<std::string> used_resources_;
  std::string stripped_;
};

}  // namespace

std::string strip(std::string_view text) { return Stripper{text}.run(); }

}  // namespace ulpscope::stablehlo
