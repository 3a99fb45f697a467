#include "codecs/stablehlo/attributes.hpp"

#include <algorithm>
#include <array>

#include "codecs/stablehlo/algorithm.hpp"
#include "ops/bits.hpp"
#include "ops/table.hpp"

namespace ulpscope::stablehlo {
namespace {

/// `3` or `3 : i64`
Index one_integer(Scanner value) {
  const Index number = value.integer();
  if (!value.accept(":")) {
    value.expect_end();
  }
  return number;
}

Index integer_or_flag(Scanner& value) {
  if (value.accept_word("true")) {
    return 1;
  }
  return value.accept_word("false") ? 0 : value.integer();
}

/// The last word of `GT`, `"GT"` or `#stablehlo<comparison_direction GT>`.
std::string enumerator(Scanner value) {
  if (value.peek() == '#') {
    value.name('#');
    value.expect("<");
    value.word();
  }
  return unquoted(value.skip());
}

/// From `[b, 0, 1, f]`, the places of the two letters and then those of 0, 1 and so on.
Indices read_layout(Scanner& value, std::string_view first, std::string_view second) {
  const Scanner start = value;
  Indices roles;
  value.expect("[");
  value.list_until("]", [&] {
    if (value.accept_word(first)) {
      roles.push_back(0);
    } else {
      roles.push_back(value.accept_word(second) ? 1 : 2 + value.integer());
    }
  });
  const Shape axes{roles};
  if (axes.rank() < 2 || axes.rank() > Shape::max_rank || !axes.has_distinct_axes(roles)) {
    fail(error(codes::invalid_attribute, "a layout must name ", first, ", ", second,
               " and each spatial axis from 0 up, once each")
             .at(value.locate(value.since(start.mark()))));
  }
  Indices places(roles.size());
  for (Index place = 0; place < axes.rank(); ++place) {
    places[roles[place]] = place;
  }
  return places;
}

/// Promises and requests that the exact result meets, and what is read by other means.
bool may_stay_unread(const syntax::Operation& operation, const syntax::Entry& entry) {
  using Pair = std::pair<std::string_view, std::string_view>;
  constexpr auto of_one_operation = std::to_array<Pair>({
      {"func.call", "callee"},
      {"func.call", "no_inline"},
      {"func.call", "arg_attrs"},
      {"func.call", "res_attrs"},
      {"stablehlo.composite", "name"},
      {"stablehlo.composite", "decomposition"},
      {"stablehlo.composite", "composite_attributes"},
      {"stablehlo.composite", "version"},
      {"stablehlo.convolution", "dimension_numbers"},
      {"stablehlo.dot_general", "dot_dimension_numbers"},
      {"stablehlo.gather", "dimension_numbers"},
      {"stablehlo.gather", "indices_are_sorted"},
      {"stablehlo.map", "dimensions"},
      {"stablehlo.scatter", "scatter_dimension_numbers"},
      {"stablehlo.scatter", "indices_are_sorted"},
      {"stablehlo.scatter", "unique_indices"},
      {"stablehlo.sort", "is_stable"},
      {"chlo.top_k", "is_stable"},
  });
  // MLIR lets any tool hang an attribute on any operation, under the name of its dialect.
  return entry.name.contains('.') || entry.name == "result_accuracy" ||
         std::ranges::contains(of_one_operation, Pair{operation.name, entry.name});
}

Indices ones(Index count) { return Indices(static_cast<std::size_t>(count), 1); }

}  // namespace

std::optional<Scanner> AttributeReader::find(std::string_view name,
                                             std::string_view keyword) const {
  const syntax::Entries& entries = operation_.attributes;
  for (const std::string_view spelling : {name, keyword}) {
    const auto found = std::ranges::find(entries, spelling, &syntax::Entry::name);
    if (found != entries.end()) {
      is_read_[found - entries.begin()] = true;
      return file_.within(found->value);
    }
  }
  return std::nullopt;
}

void AttributeReader::refuse_unread() const {
  for (std::size_t i = 0; i < is_read_.size(); ++i) {
    const syntax::Entry& entry = operation_.attributes[i];
    if (!is_read_[i] && !may_stay_unread(operation_, entry)) {
      fail(error(codes::unsupported, "ulpscope does not know the attribute ", in_quotes(entry.name),
                 " of ", operation_.name, ", which may change its result")
               .at(file_.locate(entry.value)));
    }
  }
}

Scanner AttributeReader::required(std::string_view name, std::string_view keyword) const {
  if (const auto value = find(name, keyword)) {
    return *value;
  }
  const bool is_pretty = !keyword.empty() && !operation_.spelling.starts_with('"');
  fail(error(codes::missing_field, operation_.name, " needs the attribute ",
             in_quotes(is_pretty ? keyword : name)));
}

/// `[1, 2]`, `[[1, 2], [3, 4]]`, `array<i64: 1, 2>` or `dense<[1, 2]> : tensor<2xi64>`
Indices AttributeReader::integers(Scanner value) const {
  Indices numbers;
  const auto read_one = [&] { numbers.push_back(integer_or_flag(value)); };
  if (value.peek_word() == "dense") {
    const Literal literal = read_literal(value, module_);
    if (literal.type.element.is_float() ||
        literal.type.shape.element_count() > 2 * Shape::max_rank) {
      value.refuse("a short list of integers");
    }
    for (const Word& word : literal.value->words()) {
      numbers.push_back(ops::index_value(literal.type.element, word));
    }
  } else if (value.accept_word("array")) {
    value.expect("<");
    value.word();
    value.accept(":");
    value.list_until(">", read_one);
  } else {
    value.expect("[");
    value.list_until("]",
                     [&] { value.accept("[") ? value.list_until("]", read_one) : read_one(); });
  }
  return numbers;
}

Indices AttributeReader::list_or(std::string_view name, std::string_view keyword,
                                 Indices absent) const {
  const auto value = find(name, keyword);
  return value ? integers(*value) : std::move(absent);
}

Index AttributeReader::integer_or(std::string_view name, Index absent) const {
  return find(name).transform(one_integer).value_or(absent);
}

Shape AttributeReader::operand_shape() const {
  const Types& types = operation_.operand_types;
  return types.empty() ? Shape{} : types[0].tensor.shape;
}

void AttributeReader::add_ranges(Attributes& attributes) const {
  std::optional<Scanner> ranges = find("ranges");
  if (!ranges) {
    for (const char* const name : {"start_indices", "limit_indices", "strides"}) {
      attributes.set(name, integers(required(name)));
    }
    return;
  }
  Indices starts;
  Indices limits;
  Indices strides;
  ranges->expect("[");
  ranges->list_until("]", [&] {
    starts.push_back(ranges->integer());
    ranges->expect(":");
    limits.push_back(ranges->integer());
    strides.push_back(ranges->accept(":") ? ranges->integer() : 1);
  });
  attributes = {{"start_indices", starts}, {"limit_indices", limits}, {"strides", strides}};
}

void AttributeReader::add_comparison(Attributes& attributes) const {
  attributes.set("comparison_direction", enumerator(required("comparison_direction")));
  const auto type = find("compare_type");
  const std::string name = type ? enumerator(*type) : "NOTYPE";
  if (name == "TOTALORDER") {
    attributes.set("total_order", true);
  } else if (name != "FLOAT" && name != "SIGNED" && name != "UNSIGNED" && name != "NOTYPE") {
    type->refuse("FLOAT, TOTALORDER, SIGNED or UNSIGNED");
  }
  // The operands' type decides here, but a compiler would go by the attribute.
  if ((name == "SIGNED" || name == "UNSIGNED") && !operation_.operand_types.empty()) {
    const ElementType& element = operation_.operand_types[0].tensor.element;
    if (element.is_integer() && element.integer_format().is_signed != (name == "SIGNED")) {
      type->refuse(text(name == "SIGNED" ? "UNSIGNED" : "SIGNED", ", since it compares ", element));
    }
  }
}

void AttributeReader::add_format(Attributes& attributes) const {
  if (std::optional<Scanner> format = find("format")) {
    format->expect("e");
    attributes.set("exponent_bits", format->integer());
    format->expect("m");
    attributes.set("mantissa_bits", one_integer(*format));
  } else {
    attributes.set("exponent_bits", one_integer(required("exponent_bits")));
    attributes.set("mantissa_bits", one_integer(required("mantissa_bits")));
  }
}

/// The fields of `#stablehlo.dot<...>`, gather and scatter. One that is left out is empty, or 0.
void AttributeReader::add_numbering(const Row& row, Attributes& attributes) const {
  for (const AttributeSpec& spec : find_operator(row.kind)->attributes) {
    if (spec.type == AttributeType::naturals) {
      attributes.set(spec.name, list_or(spec.name, {}, {}));
    } else if (spec.name == "index_vector_dim") {
      attributes.set(spec.name, integer_or(spec.name, 0));
    }
  }
  if (row.name == "stablehlo.dot") {
    attributes.set("lhs_contracting_dimensions",
                   Indices{std::max<Index>(operand_shape().rank() - 1, 0)});
    attributes.set("rhs_contracting_dimensions", Indices{0});
  }
}

void AttributeReader::add_window(Index rank, Attributes& attributes) const {
  attributes.set("window_strides", list_or("window_strides", "stride", ones(rank)));
  const Indices pairs = list_or("padding", "pad", Indices(static_cast<std::size_t>(2 * rank)));
  if (std::ssize(pairs) != 2 * rank) {
    fail(error(codes::invalid_attribute, operation_.name, " needs a low and a high padding for ",
               counted(rank, "axis", "axes"), ", but got ", counted(std::ssize(pairs), "number"))
             .in_field("padding_low")
             .expecting(2 * rank, pairs.size()));
  }
  std::array<Indices, 2> edges;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    edges[i % 2].push_back(pairs[i]);
  }
  attributes.set("padding_low", edges[0]);
  attributes.set("padding_high", edges[1]);
}

void AttributeReader::add_pool(Attributes& attributes) const {
  const Index rank = operand_shape().rank();
  add_window(rank, attributes);
  if (operation_.name == "stablehlo.select_and_scatter") {
    attributes.set("window_dimensions", list_or("window_dimensions", {}, ones(rank)));
    return;
  }
  attributes.set("window_dimensions", integers(required("window_dimensions")));
  attributes.set("base_dilations", list_or("base_dilations", {}, ones(rank)));
  attributes.set("window_dilations", list_or("window_dilations", {}, ones(rank)));
}

void AttributeReader::add_layouts(Attributes& attributes) const {
  if (find("input_batch_dimension") || find("input_feature_dimension")) {
    const auto add_raw = [&](std::string_view side, std::string_view first,
                             std::string_view second) {
      Indices axes{integer_or(text(side, first, "_dimension"), 0),
                   integer_or(text(side, second, "_dimension"), 0)};
      axes.append_range(list_or(text(side, "_spatial_dimensions"), {}, {}));
      attributes.set(text(side, "_dimensions"), axes);
    };
    add_raw("input", "_batch", "_feature");
    add_raw("kernel", "_output_feature", "_input_feature");
    add_raw("output", "_batch", "_feature");
    return;
  }
  Scanner value = required("dimension_numbers", "dim_numbers");
  if (value.peek() == '#') {
    value.name('#');
    value.expect("<");
  }
  attributes.set("input_dimensions", read_layout(value, "b", "f"));
  value.expect("x");
  attributes.set("kernel_dimensions", read_layout(value, "o", "i"));
  value.expect("->");
  attributes.set("output_dimensions", read_layout(value, "b", "f"));
}

void AttributeReader::add_convolution(Attributes& attributes) const {
  add_layouts(attributes);
  const Index rank = std::ssize(attributes.get<Indices>("input_dimensions")) - 2;
  add_window(rank, attributes);
  attributes.set("lhs_dilation", list_or("lhs_dilation", "lhs_dilate", ones(rank)));
  attributes.set("rhs_dilation", list_or("rhs_dilation", "rhs_dilate", ones(rank)));
  const Indices flags = list_or("window_reversal", "reverse", {});
  Indices reversed = indices_below(std::ssize(flags));
  std::erase_if(reversed, [&](Index axis) { return flags[axis] == 0; });
  attributes.set("reversed_dimensions", reversed);
  attributes.set("feature_group_count", integer_or("feature_group_count", 1));
  attributes.set("batch_group_count", integer_or("batch_group_count", 1));
}

/// A node has one precision, the higher of its operands'.
void AttributeReader::add_precision(Attributes& attributes) const {
  std::optional<Scanner> list = find("precision_config", "precision");
  if (!list) {
    return;
  }
  list->expect("[");
  list->list_until("]", [&] {
    const Scanner item = list->within(list->value());
    const std::string name = enumerator(item);
    if (name != "DEFAULT" && name != "HIGH" && name != "HIGHEST") {
      item.refuse("the precision DEFAULT, HIGH or HIGHEST");
    }
    if (name == "HIGHEST" || (name == "HIGH" && !attributes.has("precision"))) {
      attributes.set("precision", name);
    }
  });
}

Attributes AttributeReader::node_attributes(const Row& row) const {
  Attributes attributes;
  for (const auto& [in_node, keyword, generic] : row.attributes) {
    const auto& specs = find_operator(row.kind)->attributes;
    const Scanner value = required(generic, keyword);
    if (std::ranges::find(specs, in_node, &AttributeSpec::name)->type == AttributeType::natural) {
      attributes.set(in_node, one_integer(value));
    } else {
      attributes.set(in_node, integers(value));
    }
  }
  const std::string_view kind = row.kind;
  if (kind == "reshape") {
    attributes.set("in_shape", operand_shape().extents());
    attributes.set("out_shape", operation_.result_types[0].tensor.shape.extents());
  } else if (kind == "cast" && operation_.result_types[0].tensor.element.is_float()) {
    attributes.set("rounding", std::string{"nearestEven"});
  } else if (kind == "ulpscope.slice") {
    add_ranges(attributes);
  } else if (kind == "ulpscope.compare") {
    add_comparison(attributes);
  } else if (kind == "ulpscope.reduce_precision") {
    add_format(attributes);
  } else if (kind == "ulpscope.dot" || kind == "ulpscope.gather" || kind == "ulpscope.scatter") {
    add_numbering(row, attributes);
  } else if (kind == "ulpscope.reduce_window" || kind == "ulpscope.select_and_scatter") {
    add_pool(attributes);
  } else if (kind == "ulpscope.convolution") {
    add_convolution(attributes);
  } else if (kind == "ulpscope.sort") {
    const Index axis = integer_or("dimension", -1);
    attributes.set("dimension", axis < 0 ? axis + operand_shape().rank() : axis);
  }
  if (kind == "ulpscope.dot" || kind == "ulpscope.convolution") {
    add_precision(attributes);
  }
  if (const auto algorithm = kind == "ulpscope.dot" ? find("algorithm") : std::nullopt) {
    ops::set_algorithm(attributes, read_algorithm(*algorithm));
  }
  return attributes;
}

Literal AttributeReader::literal() const {
  if (operation_.name == "stablehlo.constant") {
    return read_literal(required("value"), module_);
  }
  const Shape shape = operand_shape();
  const Index axis = one_integer(required("dimension", "dim"));
  if (axis < 0 || axis >= shape.rank()) {
    fail(error(codes::invalid_axis, operation_.name, " names axis ", axis,
               ", but a tensor of shape ", shape, " has ", counted(shape.rank(), "axis", "axes")));
  }
  const ElementType int32 = IntegerFormat{.is_signed = true, .width = 32};
  return {{int32, {}}, Tensor::scalar(int32, constant_word(int32, shape[axis]))};
}

std::optional<std::string_view> AttributeReader::text_of_field(const Row& row,
                                                               std::string_view field) const {
  static const std::vector<Spelling> window_spellings{
      {"limit_indices", "ranges"},
      {"start_indices", "ranges"},
      {"strides", "ranges"},
      {"window_strides", "stride"},
      {"padding_low", "pad", "padding"},
      {"lhs_dilation", "lhs_dilate"},
      {"rhs_dilation", "rhs_dilate"},
      {"input_dimensions", "dim_numbers", "dimension_numbers"},
      {"kernel_dimensions", "dim_numbers", "dimension_numbers"},
      {"output_dimensions", "dim_numbers", "dimension_numbers"},
  };
  Spelling spelling{field, field};
  for (const auto* const table : {&window_spellings, &row.attributes}) {
    if (const auto found = std::ranges::find(*table, field, &Spelling::in_node);
        found != table->end()) {
      spelling = *found;
    }
  }
  return syntax::find(operation_.attributes, spelling.generic).or_else([&] {
    return syntax::find(operation_.attributes, spelling.keyword);
  });
}

}  // namespace ulpscope::stablehlo
