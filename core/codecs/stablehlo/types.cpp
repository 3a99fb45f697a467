#include "codecs/stablehlo/types.hpp"

#include <algorithm>

#include "engine/node_rules.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope::stablehlo {
namespace {

struct NamedType {
  std::string name;
  ElementType element;
};

const std::vector<NamedType>& element_types() {
  static const std::vector<NamedType> table = [] {
    using enum Encoding;
    std::vector<NamedType> types{
        {"f32", formats::float32},
        {"bf16", formats::bfloat16},
        {"f16", formats::float16},
        {"f64", formats::float64},
        {"i1", ElementType::boolean()},
        {"f8E5M2", Format::standard(5, 2)},
        {"f8E4M3", Format::standard(4, 3)},
        {"f8E3M4", Format::standard(3, 4)},
        {"f8E4M3FN", Format::standard(4, 3, finite_max_nan)},
        {"f8E4M3FNUZ", Format{4, 3, 8, finite_unsigned_zero}},
        {"f8E4M3B11FNUZ", Format{4, 3, 11, finite_unsigned_zero}},
        {"f8E5M2FNUZ", Format{5, 2, 16, finite_unsigned_zero}},
        {"f6E2M3FN", Format::standard(2, 3, finite)},
        {"f6E3M2FN", Format::standard(3, 2, finite)},
        {"f4E2M1FN", Format::standard(2, 1, finite)},
    };
    for (int width = 64; width >= 2; width /= 2) {
      types.push_back({text("i", width), IntegerFormat{.is_signed = true, .width = width}});
      types.push_back({text("ui", width), IntegerFormat{.is_signed = false, .width = width}});
    }
    return types;
  }();
  return table;
}

/// What a type that begins with this token is, if it is one that only MLIR has.
std::string_view lacking_element(std::string_view token) {
  if (token == "complex") {
    return "complex numbers";
  }
  if (token.starts_with("!quant")) {
    return "quantised types";
  }
  const bool is_foreign = token == "tf32" || token == "f8E8M0FNU" || token == "index";
  return is_foreign || token.starts_with('!') ? token : "";
}

[[noreturn]] void refuse_element(const Scanner& scanner, std::string_view name) {
  const std::vector<std::string> known = mapped(element_types(), &NamedType::name);
  fail(error(codes::invalid_type, "StableHLO has no element type called ", in_quotes(name))
           .with_fix(spelling_fix(name, known))
           .at(scanner.locate(name)));
}

void read_tensor_type(Scanner& scanner, Type& type) {
  scanner.expect("<");
  Indices extents;
  while (std::string_view{"0123456789?*"}.contains(scanner.peek())) {
    if (scanner.accept("?") || scanner.accept("*")) {
      type.lacking = "dynamic shapes";
    } else {
      extents.push_back(scanner.integer());
    }
    scanner.expect("x");
  }
  type.tensor.shape = Shape{std::move(extents)};

  const std::string_view name = scanner.peek() == '!' ? scanner.name('!') : scanner.word();
  if (const auto element = element_named(name)) {
    type.tensor.element = *element;
  } else if (type.lacking = lacking_element(name); type.lacking.empty()) {
    refuse_element(scanner, name);
  } else if (scanner.peek() == '<') {
    scanner.skip();
  }
  // An encoding, such as the bounds of a dynamic shape, changes no value.
  if (scanner.accept(",")) {
    scanner.value();
  }
  scanner.expect(">");
}

}  // namespace

Type read_type(Scanner& scanner) {
  const char* const begin = scanner.mark();
  Type type;
  if (scanner.accept_word("tensor")) {
    read_tensor_type(scanner, type);
  } else if (scanner.peek() == '!' || !scanner.peek_word().empty()) {
    const std::string_view name = scanner.skip();
    type.lacking = name == "tuple" ? "tuples" : name;
    if (scanner.peek() == '<') {
      scanner.skip();
    }
  } else {
    scanner.refuse("a type");
  }
  type.text = scanner.since(begin);
  if (auto fault = fault_of([&] { check_shape_limits(type.tensor.shape); })) {
    fail(std::move(*fault).at(scanner.locate(type.text)));
  }
  return type;
}

Types read_result_types(Scanner& scanner) {
  if (!scanner.accept("(")) {
    return {read_type(scanner)};
  }
  Types types;
  scanner.list_until(")", [&] {
    types.push_back(read_type(scanner));
    // A function's results may have attributes.
    if (scanner.peek() == '{') {
      scanner.skip();
    }
  });
  return types;
}

void require_element_type(const ElementType& element) {
  if (!std::ranges::contains(element_types(), element, &NamedType::element)) {
    fail(error(codes::unsupported, "StableHLO has no type ", element)
             .with_fix("convert to an artifact, which holds any type"));
  }
}

std::string write_element(const ElementType& element) {
  require_element_type(element);
  return std::ranges::find(element_types(), element, &NamedType::element)->name;
}

std::optional<ElementType> element_named(std::string_view name) {
  const auto found = std::ranges::find(element_types(), name, &NamedType::name);
  return found != element_types().end() ? std::optional{found->element} : std::nullopt;
}

std::string write_type(const TensorType& type) {
  std::string spelling = "tensor<";
  for (const Index extent : type.shape) {
    spelling += text(extent, "x");
  }
  return spelling + write_element(type.element) + ">";
}

}  // namespace ulpscope::stablehlo
