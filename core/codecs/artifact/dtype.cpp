#include "codecs/artifact/dtype.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "codecs/json/writer.hpp"
#include "support/spelling.hpp"

namespace ulpscope::artifact {
namespace {

constexpr auto spelled_formats = std::to_array<NamedFormat>({
    {"float16", formats::float16},
    {"bfloat16", formats::bfloat16},
    {"float32", formats::float32},
    {"float64", formats::float64},
    {"float128", formats::float128},
});

/// What a name that artifacts lack was probably meant to be, as JSON text.
std::optional<std::string> likely_type(const std::string& name) {
  std::vector<std::pair<std::string, ElementType>> candidates{{"bool", ElementType::boolean()}};
  for (const auto& [known, format] : named_formats()) {
    candidates.emplace_back(known, format);
  }
  for (const int width : {8, 16, 32, 64}) {
    for (const bool is_signed : {true, false}) {
      const ElementType type = IntegerFormat{is_signed, width};
      candidates.emplace_back(to_text(type), type);
    }
  }
  const std::vector<std::string> names(std::from_range, candidates | std::views::keys);
  const auto nearest = nearest_spelling(name, names);
  if (!nearest) {
    return std::nullopt;
  }
  return write_dtype(candidates[std::ranges::find(names, *nearest) - names.begin()].second);
}

ElementType read_named_type(const Field& field) {
  const std::string name = field.string();
  if (const auto found = std::ranges::find(spelled_formats, name, &NamedFormat::name);
      found != spelled_formats.end()) {
    return found->format;
  }
  if (name == "bool") {
    return ElementType::boolean();
  }
  if (name == "rational" || name == "real" || name == "context") {
    return ElementType::described(json_string(name));
  }
  const auto likely = likely_type(name);
  field.refuse(
      error(codes::invalid_type, "an artifact has no element type called ", in_quotes(name))
          .expecting("float16, bfloat16, float32, float64, float128, bool or a descriptor",
                     in_quotes(name))
          .with_fix(likely ? "write " + *likely : ""));
}

ElementType read_binary(const Field& field, const Record& record) {
  const Index exponent_bits = record["exponent_bits"].natural();
  const Index fraction_bits = record["fraction_bits"].natural();
  const Index bias = record["bias"].natural();
  const auto name = std::ranges::find(encoding_names, record["encoding"].string());
  if (name == encoding_names.end()) {
    record["encoding"].refuse(listed({encoding_names.begin(), encoding_names.end()}, "or"),
                              codes::invalid_type);
  }
  const auto encoding = static_cast<Encoding>(name - encoding_names.begin());
  if (const auto fault = format_fault(exponent_bits, fraction_bits, bias, encoding)) {
    field.refuse(error(codes::invalid_type, *fault));
  }
  return Format{static_cast<int>(exponent_bits), static_cast<int>(fraction_bits),
                static_cast<int>(bias), encoding};
}

std::string read_at_least(const Field& field, Index least) {
  if (field.natural() < least) {
    field.refuse(text("at least ", least), codes::invalid_type);
  }
  return text(field.natural());
}

ElementType read_integer(const Record& record) {
  const bool is_signed = record["signed"].boolean();
  ObjectWriter spelling;
  spelling.add_string("kind", "integer").add("signed", json_boolean(is_signed));
  if (const auto width = record.find_set("width")) {
    spelling.add("width", read_at_least(*width, 1));
    if (width->natural() <= Word::max_width) {
      return IntegerFormat{is_signed, static_cast<int>(width->natural())};
    }
  }
  return ElementType::described(spelling.finish());
}

/// The spelling is made afresh, so that equal types have equal ones.
ElementType read_described(const Record& record, const std::string& kind) {
  ObjectWriter spelling;
  spelling.add_string("kind", kind);
  if (kind == "decimal") {
    spelling.add("declets", text(record["declets"].natural()));
    spelling.add("exponent_bits", read_at_least(record["exponent_bits"], 1));
    spelling.add("bias", text(record["bias"].integer()));
  } else if (kind == "posit") {
    spelling.add("bits", read_at_least(record["bits"], 2));
  } else if (kind == "complex") {
    spelling.add("component", write_dtype(read_dtype(record["component"])));
  } else if (kind == "named") {
    spelling.add("name", json_array(read_name_parts(record["name"]), std::identity{}));
    spelling.add("parameters", text(record["parameters"].list()));
  } else {
    record["kind"].refuse("binary, integer, decimal, posit, complex or named", codes::invalid_type);
  }
  return ElementType::described(spelling.finish());
}

}  // namespace

ElementType read_dtype(const Field& field) {
  if (field.is(Json::Kind::string)) {
    return read_named_type(field);
  }
  if (!field.is(Json::Kind::object)) {
    field.refuse("the name or the descriptor of an element type", codes::invalid_type);
  }
  const Record record = field.record();
  const std::string kind = record["kind"].string();
  if (kind == "binary") {
    return read_binary(field, record);
  }
  return kind == "integer" ? read_integer(record) : read_described(record, kind);
}

std::string write_dtype(const ElementType& type) {
  if (type.is_described()) {
    return type.spelling();
  }
  if (type.is_bool()) {
    return json_string("bool");
  }
  if (type.is_integer()) {
    return ObjectWriter{}
        .add_string("kind", "integer")
        .add("signed", json_boolean(type.integer_format().is_signed))
        .add("width", text(type.width()))
        .finish();
  }
  const Format& format = type.format();
  if (const auto found = std::ranges::find(spelled_formats, format, &NamedFormat::format);
      found != spelled_formats.end()) {
    return json_string(found->name);
  }
  return ObjectWriter{}
      .add_string("kind", "binary")
      .add("exponent_bits", text(format.exponent_bits))
      .add("fraction_bits", text(format.fraction_bits))
      .add("bias", text(format.bias))
      .add_string("encoding", encoding_names[std::to_underlying(format.encoding)])
      .finish();
}

std::vector<std::string> read_name_parts(const Field& field) {
  std::vector<std::string> parts;
  if (field.is(Json::Kind::array)) {
    for (const Field& part : field.items()) {
      parts.push_back(part.is(Json::Kind::string) ? json_string(part.string())
                                                  : text(part.natural()));
    }
  } else if (const std::string dotted = field.string(); dotted != "[anonymous]") {
    for (const auto part : std::views::split(dotted, '.')) {
      parts.push_back(json_string(std::string_view{part}));
    }
  }
  if (parts.empty()) {
    field.refuse("a name that is not empty");
  }
  return parts;
}

}  // namespace ulpscope::artifact
