// All that is left to nlohmann/json: judging the syntax, and escapes both ways.

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "codecs/json/json.hpp"

namespace ulpscope {
namespace {

constexpr std::string_view white_space = " \t\r\n";

/// Takes every event and keeps nothing but the reason why parsing stopped.
class Judge final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool is_too_deep = false;
  /// How many bytes had been read at the error.
  std::size_t stop = 0;
  std::string reason;

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return nest(1); }
  bool end_object() override { return nest(-1); }
  bool start_array(std::size_t /*size*/) override { return nest(1); }
  bool end_array() override { return nest(-1); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& exception) override {
    stop = position;
    reason = exception.what();
    return false;
  }

 private:
  bool nest(int levels) {
    depth_ += levels;
    is_too_deep = depth_ > Json::max_depth;
    return !is_too_deep;
  }

  int depth_ = 0;
};

/// The library's words, without its codes or its quotation of the file, which may be huge.
std::string plain_reason(std::string reason) {
  if (reason.contains("number overflow")) {
    return "this number is beyond the range of float64";
  }
  reason.erase(0, reason.find(" - ") + 3);
  return reason.substr(0, reason.find("; last read"));
}

/// The run of letters that ends at or holds `offset`, or else the one byte there.
std::string_view word_at(std::string_view text, std::size_t offset) {
  const auto is_letter = [&](std::size_t i) {
    return i < text.size() && std::isalpha(static_cast<unsigned char>(text[i])) != 0;
  };
  std::size_t begin = offset;
  std::size_t end = offset;
  while (begin > 0 && is_letter(begin - 1)) {
    --begin;
  }
  while (is_letter(end)) {
    ++end;
  }
  return text.substr(begin, std::max(end, begin + 1) - begin);
}

/// What people most often did to get this error.
std::string likely_fix(std::string_view before, std::string_view word) {
  if (word == "NaN" || word == "Infinity") {
    return R"(JSON has no NaN or Infinity: write such values as bits, or in inputs as "nan" or "inf")";
  }
  if (word == "True" || word == "False" || word == "None" || word == "'") {
    return "this is Python's syntax: write the file with json.dump";
  }
  if (word == "/" || word == "#") {
    return "remove the comment";
  }
  const std::size_t previous = before.find_last_not_of(white_space);
  if ((word == "]" || word == "}") && previous != before.npos && before[previous] == ',') {
    return "remove the comma after the last item";
  }
  return "";
}

Diagnostic syntax_error(std::string_view text, const Judge& judge, const TextIndex& index) {
  if (judge.stop > text.size()) {
    const std::size_t end = text.find_last_not_of(white_space) + 1;
    return error(codes::syntax, "the JSON ends before it is complete")
        .at(index.locate(text.substr(end, 0)))
        .with_fix("if the file was cut short, save or download it again");
  }
  const std::string_view word = word_at(text, judge.stop - 1);
  return error(codes::syntax, "this is not valid JSON: ", plain_reason(judge.reason))
      .at(index.locate(word))
      .with_fix(likely_fix(text.substr(0, word.data() - text.data()), word));
}

}  // namespace

Json Json::parse(std::string_view text, const TextIndex& index) {
  // The library would take a null byte for the end of the text.
  if (const std::size_t null = text.find('\0'); null != text.npos) {
    fail(error(codes::syntax, "this is not valid JSON: it holds a null byte")
             .at(index.locate(text.substr(null, 1))));
  }
  Judge judge;
  if (!nlohmann::json::sax_parse(text, &judge)) {
    fail(judge.is_too_deep
             ? error(codes::limit_exceeded, "the JSON nests more than ", max_depth, " levels deep")
             : syntax_error(text, judge, index));
  }
  // What the library skips before the value, a byte-order mark included, is never one of these.
  text.remove_prefix(text.find_first_of("{[\"-0123456789tfn"));
  return Json{text.substr(0, text.find_last_not_of(white_space) + 1)};
}

std::string Json::string() const {
  return text_.contains('\\') ? nlohmann::json::parse(text_).get<std::string>()
                              : std::string{text_.substr(1, text_.size() - 2)};
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ulpscope
