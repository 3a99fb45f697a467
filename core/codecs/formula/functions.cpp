#include "codecs/formula/functions.hpp"

#include <algorithm>
#include <array>

#include "codecs/format_names.hpp"
#include "codecs/formula/advice.hpp"
#include "engine/node_rules.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

struct Slot {
  std::string_view name;
  bool is_optional = false;
  /// It takes all the remaining arguments that have no name.
  bool has_star = false;
  std::string_view default_value;
};

std::vector<Slot> slots_of(std::string_view parameters) {
  std::vector<Slot> slots;
  while (!parameters.empty()) {
    const std::string_view one = parameters.substr(0, parameters.find(", "));
    parameters.remove_prefix(std::min(one.size() + 2, parameters.size()));
    const bool has_star = one.starts_with('*');
    const std::string_view name = one.substr(0, one.find('=')).substr(has_star ? 1 : 0);
    slots.push_back({name, has_star || one.contains('='), has_star, one.substr(one.find('=') + 1)});
  }
  return slots;
}

/// To NumPy `axis=None` means all the axes, and not the default one.
void refuse_no_axis(std::string_view function, const Slot& slot, const Expression& argument,
                    const Variables& variables) {
  if (argument.is_name("None") && slot.name == "axis" && slot.default_value != "None") {
    rewrite(argument.source, text(slot.default_value), variables);
    refuse(argument, error(codes::invalid_axis, function, " needs one axis")
                         .with_fix("flatten a tensor with x.reshape(-1)"));
  }
}

/// The other names that NumPy and Python's `math` have for a function.
constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"absolute", "abs"},
    {"fabs", "abs"},
    {"pow", "power"},
    {"true_divide", "divide"},
    {"rint", "round"},
    {"amax", "max"},
    {"amin", "min"},
    {"concat", "concatenate"},
    {"ravel", "flatten"},
    {"asin", "arcsin"},
    {"acos", "arccos"},
    {"atan", "arctan"},
    {"atan2", "arctan2"},
    {"asinh", "arcsinh"},
    {"acosh", "arccosh"},
    {"atanh", "arctanh"},
});

Functions all_functions() {
  Functions all{
      {"param", "value, min, max, step=None, log=False", "A number that each run can set"},
      {"output", "*values", "Marks results. Without it, the last line is the result"},
      {"range", "start, stop=None, step=1", "The counts of a loop"},
      {"append", "list, x", "Adds to a list, which is read as the stack of its items"},
      {"len", "x", "The first dimension of a variable"},
      {"size", "x", "How many elements a variable has"},
      {"shape", "x", "The dimensions of a variable"},
  };
  for (const auto family : {source_functions, elementwise_functions, elementary_functions,
                            reduction_functions, shape_functions}) {
    all.append_range(family());
  }
  for (const auto& [synonym, name] : synonyms) {
    all.push_back(*std::ranges::find(all, name, &Function::name));
    all.back().name = synonym;
  }
  return all;
}

Value cast_by_name(const Call& call) {
  return cast(call.real(), *format_named(call.expression), call.flag("saturate"));
}

}  // namespace

const Expression* Call::find(std::string_view name) const {
  const auto found = settings.find(name);
  return found != settings.end() ? found->second : nullptr;
}

double Call::number(std::string_view name, double otherwise) const {
  const Expression* const given = find(name);
  return given != nullptr ? variables.number(*given) : otherwise;
}

Index Call::whole(std::string_view name, Index otherwise) const {
  const Expression* const given = find(name);
  return given != nullptr ? variables.whole(*given) : otherwise;
}

Indices Call::wholes(std::string_view name) const {
  Indices values;
  for (auto [given, end] = settings.equal_range(name); given != end; ++given) {
    values.append_range(variables.wholes(*given->second));
  }
  return values;
}

bool Call::flag(std::string_view name) const {
  const Expression* const given = find(name);
  if (given != nullptr && !given->is_name("True") && !given->is_name("False")) {
    refuse(*given, error(codes::invalid_attribute, name, " is True or False")
                       .expecting("True or False", in_quotes(given->source)));
  }
  return given != nullptr && given->is_name("True");
}

Value Call::real(std::size_t operand) const { return as_float(operands[operand]); }

const Functions& functions() {
  static const Functions all = all_functions();
  return all;
}

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &Function::name);
  return found != functions().end() ? &*found : nullptr;
}

const Function& function_called(const Expression& call) {
  static const Function named_cast{"cast", "x, saturate=False", "", 1, cast_by_name};
  if (const Function* const function = find_function(call.word)) {
    return *function;
  }
  if (format_named(call)) {
    return named_cast;
  }
  std::vector<std::string> names = format_spellings();
  for (const Function& function : functions()) {
    names.emplace_back(function.name);
  }
  refuse(call, error(codes::unknown_operator, "there is no function called ", in_quotes(call.word))
                   .with_fix(advice_on_function(call.word, names)));
}

std::vector<const Expression*> bind_arguments(const Function& function, Call& call) {
  const std::vector<Slot> slots = slots_of(function.parameters);
  const std::string_view name = call.expression.word;
  const std::string usage = text("call it as ", name, "(", function.parameters, ")");
  std::size_t position = 0;
  for (const Expression& argument : call.expression.operands) {
    const bool is_named = !argument.keyword.empty();
    const auto slot = is_named ? std::ranges::find(slots, argument.keyword, &Slot::name)
                               : slots.begin() + static_cast<std::ptrdiff_t>(position);
    if (argument.keyword == "dtype") {
      refuse(argument, error(codes::invalid_attribute, name, " takes no dtype: each column has one")
                           .with_fix(text("leave it out, or round the result in every column with ",
                                          name, "(...).astype(", argument.source, ")")));
    }
    if (slot == slots.end()) {
      refuse(argument, (is_named ? error(codes::invalid_attribute, name, " has no argument called ",
                                         in_quotes(argument.keyword))
                                 : error(codes::parent_count, name, " has too many arguments"))
                           .with_fix(usage));
    }
    if (!slot->has_star && call.settings.contains(slot->name)) {
      refuse(argument, error(codes::invalid_attribute, name, " is given ", slot->name, " twice"));
    }
    refuse_no_axis(name, *slot, argument, call.variables);
    position += is_named || slot->has_star ? 0 : 1;
    if (!argument.is_name("None")) {
      call.settings.emplace(slot->name, &argument);
    }
  }
  std::vector<const Expression*> operands;
  for (const Slot& slot : slots) {
    if (!slot.is_optional && !call.settings.contains(slot.name)) {
      refuse(call.expression,
             error(codes::parent_count, name, " needs the argument ", slot.name).with_fix(usage));
    }
    if (slot.name != "shape" && std::ssize(operands) < std::abs(function.operand_count)) {
      operands.push_back(call.settings.extract(slot.name).mapped());
    }
  }
  return operands;
}

std::optional<Format> format_named(const Expression& expression) {
  try {
    return find_format(expression.word);
  } catch (const ArgumentError& fault) {
    refuse(expression, error(codes::invalid_type, std::string_view{fault.what()}));
  }
}

Index checked_axis(Index axis, Index rank) {
  if (axis < -rank || axis >= rank) {
    fail(error(codes::invalid_axis, "there is no axis ", axis, " among ",
               counted(rank, "axis", "axes")));
  }
  return axis < 0 ? axis + rank : axis;
}

Shape checked_shape(const Indices& extents) {
  if (std::ranges::any_of(extents, [](Index extent) { return extent < 0; })) {
    fail(error(codes::invalid_attribute, "the shape ", extents, " has a negative dimension"));
  }
  Shape shape{extents};
  check_shape_limits(shape);
  return shape;
}

void refuse_two_masks(const Call& call) {
  const auto is_bool = [](const Value& x) { return x.element().is_bool(); };
  if (std::ranges::all_of(call.operands, is_bool) &&
      call.operands[0].rank() + call.operands[1].rank() > 0) {
    rewrite_as_floats(call.expression, call.variables);
    fail(error(codes::type_mismatch, "NumPy adds comparisons with \"or\", and does not count them")
             .with_fix("write | for that, or multiply one of them by 1.0 to count"));
  }
}

Value as_float(const Value& x) { return arrays::convert(x, formats::float32); }

Values of_one_type(Values values) {
  const auto differs = [&](const Value& x) { return x.element() != values[0].element(); };
  return std::ranges::any_of(values, differs) ? mapped(values, as_float) : std::move(values);
}

}  // namespace ulpscope::formula
