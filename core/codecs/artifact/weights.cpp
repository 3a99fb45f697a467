#include "codecs/artifact/weights.hpp"

#include "codecs/artifact/dtype.hpp"
#include "codecs/artifact/tensors.hpp"
#include "number/decimal.hpp"

namespace ulpscope::artifact {
namespace {

void check_weight_type(const Field& field, const ElementType& wanted) {
  if (const ElementType found = read_dtype(field); found != wanted) {
    field.refuse(error(codes::type_mismatch, in_quotes(field.key()), " is ", found,
                       ", but the node is ", wanted)
                     .expecting(wanted, found)
                     .with_fix(text("store the weight in ", wanted)));
  }
}

}  // namespace

WeightKeys WeightKeys::of(const WeightSpec& spec) {
  if (spec.name == "value") {
    return {.decimals = "values", .words = "bits"};
  }
  if (spec.is_setting) {
    return {.decimals = text(spec.name)};
  }
  return {text(spec.name), text(spec.name, "_bits"), text(spec.name, "_dtype")};
}

std::optional<Weight> read_weight(const Record& record, const WeightKeys& keys,
                                  const WeightSpec& spec, const Node& node, bool is_typed) {
  const ElementType& element = node.type.element;
  const bool has_words = is_typed && !keys.words.empty() && record.has(keys.words);
  if (is_typed && !keys.dtype.empty() && (has_words || record.has(keys.dtype))) {
    check_weight_type(record[keys.dtype], element);
  }
  if (element.is_described()) {
    return std::nullopt;
  }
  if (has_words) {
    return Weight{read_words(record[keys.words], spec.type(node))};
  }

  const auto field = record.find(keys.decimals);
  if (!field) {
    return std::nullopt;
  }
  if (!spec.is_setting && !element.is_float()) {
    field->refuse(error(codes::invalid_weight, "decimals cannot give a tensor of ", element)
                      .with_fix("give its bits instead"));
  }
  const Tensor value = read_decimals(*field, spec.type(node), keys.decimals == "values");
  // An untyped artifact is read as float64, and rounded once its format is chosen.
  return is_typed || spec.is_setting ? Weight{value} : Weight{value, value};
}

void write_weight(ObjectWriter& writer, const WeightSpec& spec, const Tensor& value) {
  const WeightKeys keys = WeightKeys::of(spec);
  if (spec.is_setting) {
    writer.add(keys.decimals, shortest_decimal(formats::float64, value.at(0)));
    return;
  }
  if (!keys.dtype.empty()) {
    writer.add(keys.dtype, write_dtype(value.element_type()));
  }
  writer.add(keys.words, write_words(value));
}

}  // namespace ulpscope::artifact
