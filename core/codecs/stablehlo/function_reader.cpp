#include "codecs/stablehlo/function_reader.hpp"

#include <algorithm>

#include "codecs/limits.hpp"
#include "codecs/stablehlo/survey.hpp"
#include "support/lists.hpp"

namespace ulpscope::stablehlo {
namespace {

void check_counts(const syntax::Operation& operation) {
  if (operation.operand_types.size() != operation.operands.size()) {
    fail(error(codes::parent_count, operation.name, " has ",
               counted(std::ssize(operation.operands), "operand"), ", but types for ",
               operation.operand_types.size())
             .expecting(operation.operands.size(), operation.operand_types.size()));
  }
  const Index named = operation.named_result_count();
  if (named != 0 && named != std::ssize(operation.result_types)) {
    fail(error(codes::invalid_field, operation.name, " has types for ",
               counted(std::ssize(operation.result_types), "result"), ", but names for ", named)
             .expecting(operation.result_types.size(), named));
  }
}

/// Shows the way that values take through a call, a loop or a conditional: from its operands into
/// each body, and from there back to it. A function hangs from its first call alone, since later
/// ones would make cycles.
void link_bodies(const Step& step, Origins& origins) {
  const std::vector<OriginId> operands = origins[step.origin].parents;
  for (const auto& body : step.bodies) {
    const std::vector<OriginId>& arguments = body->argument_origins;
    if (!arguments.empty() && !origins[arguments[0]].parents.empty()) {
      continue;
    }
    for (std::size_t i = 0; i < std::min(arguments.size(), operands.size()); ++i) {
      origins[arguments[i]].parents = {operands[i]};
    }
    origins[step.origin].parents.append_range(body->result_origins);
  }
}

}  // namespace

FunctionReader::FunctionReader(Reading& reading, const syntax::Function& function, bool is_entry)
    : reading_{reading},
      function_{function},
      is_entry_{is_entry},
      checker_{reading.origins, reading.diagnostics},
      scopes_{reading.file},
      names_{function, is_entry} {}

Reading::Callee FunctionReader::read() {
  auto body = std::make_shared<const Body>(read_block(*function_.body, &function_.result_types));
  return {&function_, std::move(body), unsound_count_ == 0};
}

std::vector<OriginId> FunctionReader::origins_of(const Slots& slots) const {
  return mapped(slots, [&](Slot slot) { return checker_.program().nodes[slot].origin; });
}

Body FunctionReader::read_block(const syntax::Block& block, const Types* wanted) {
  const std::size_t mark = scopes_.open();
  Body body{.arguments = read_arguments(block)};
  auto fault = fault_of([&] {
    for (const Operation& operation : block.operations) {
      if (!operation.is_return()) {
        body.append(read_operation(operation));
      } else if (&operation != &block.operations.back()) {
        fail(error(codes::syntax, "nothing may follow a return")
                 .at(reading_.file.locate(operation.text)));
      }
    }
    if (block.operations.empty() || !block.operations.back().is_return()) {
      fail(error(codes::syntax, "this block ends without a return")
               .at(reading_.file.locate(block.end)));
    }
    body.results = read_return(block.operations.back(), wanted);
  });
  if (fault) {
    ++unsound_count_;
    if (!fault->location) {
      fault->location = reading_.file.locate(block.operations.back().text);
    }
    reading_.diagnostics.push_back(std::move(*fault));
  }
  scopes_.close(mark);
  body.argument_origins = origins_of(body.arguments);
  body.result_origins = origins_of(body.results);
  return body;
}

Slots FunctionReader::read_arguments(const syntax::Block& block) {
  const bool are_inputs = is_entry_ && &block == &*function_.body;
  Slots slots;
  for (const auto& [name, type, attributes, source] : block.arguments) {
    const OriginId origin =
        add_origin(name, are_inputs ? "input" : "argument", name, source, &type);
    slots.push_back(checker_.add_faulty(
        origin, type.is_supported() ? std::optional{type.tensor} : std::nullopt));
    is_doubtful_.push_back(!type.is_supported());
    unsound_count_ += type.is_supported() ? 0 : 1;
    if (auto fault = fault_of([&] { scopes_.define(name, slots.back(), 1); })) {
      report(std::move(*fault), origin);
    }
  }
  return slots;
}

Slots FunctionReader::read_return(const Operation& operation, const Types* wanted) {
  Slots slots =
      mapped(operation.operands, [&](const syntax::Name& use) { return scopes_.find(use); });
  check_counts(operation);
  check_stated_types(operation, slots);
  if (wanted != nullptr &&
      std::ranges::none_of(slots, [this](Slot slot) { return is_doubtful_[slot]; })) {
    require_types(operation.operand_types, *wanted, operation.text, "the returned values");
  }
  return slots;
}

Step FunctionReader::read_operation(const Operation& operation) {
  const std::string_view name =
      operation.results.empty() ? operation.spelling : operation.results[0].name;
  const Types& types = operation.result_types;
  Step step{.origin = add_origin(name, operation.name, operation.text, operation.source,
                                 types.empty() ? nullptr : types.data())};
  const std::size_t reported = reading_.diagnostics.size();
  const std::size_t unsound = unsound_count_;
  if (auto fault = fault_of([&] { read_operands(operation, step); })) {
    report(std::move(*fault), step.origin);
  }
  define_results(operation, step);
  narrow_locations(operation, reported);
  if (reading_.diagnostics.size() > reported) {
    ++unsound_count_;
  }
  for (const Slot result : step.results) {
    is_doubtful_[result] = unsound_count_ > unsound;
  }
  return step;
}

void FunctionReader::read_operands(const Operation& operation, Step& step) {
  if (has_enough_errors(reading_.diagnostics)) {
    ++unsound_count_;
    return;
  }
  for (const syntax::Name& use : operation.operands) {
    step.operands.push_back(scopes_.find(use));
  }
  (*reading_.origins)[step.origin].parents = origins_of(step.operands);
  // The survey has reported what is not supported, and an operand with no type has its own error.
  if (!is_supported(operation) ||
      !std::ranges::all_of(step.operands, [this](Slot slot) { return checker_.has_type(slot); })) {
    ++unsound_count_;
    return;
  }
  check_counts(operation);
  const Row& row = *find_row(operation.name);
  const std::size_t reported = reading_.diagnostics.size();
  if (row.kind.empty() || row.kind == "ulpscope.branch") {
    AttributeReader{operation, reading_.module, reading_.file}.refuse_unread();
  }
  if (row.name == "stablehlo.while") {
    read_loop(operation, step);
  } else if (row.kind.empty()) {
    read_call(operation, step);
  } else if (row.kind == "ulpscope.branch") {
    read_conditional(operation, step);
  } else {
    read_nodes(operation, row, step);
  }
  link_bodies(step, *reading_.origins);
  // An operator's own rule explains a mismatch better, so it speaks first.
  if (reading_.diagnostics.size() == reported) {
    check_stated_types(operation, step.operands);
  }
}

void FunctionReader::define_results(const Operation& operation, Step& step) {
  const Types& types = operation.result_types;
  const Index count =
      std::max(std::ssize(types), static_cast<std::ptrdiff_t>(operation.named_result_count()));
  if (std::ssize(step.results) != count) {
    step.results.clear();
    for (Index i = 0; i < count; ++i) {
      const bool has_type = i < std::ssize(types) && types[i].is_supported();
      step.results.push_back(checker_.add_faulty(
          step.origin, has_type ? std::optional{types[i].tensor} : std::nullopt));
    }
  }
  is_doubtful_.resize(checker_.program().nodes.size());
  Index next = 0;
  for (const auto& [name, number] : operation.results) {
    const Index named = std::min(std::max<Index>(number, 1), count - next);
    if (named == 0) {
      return;
    }
    if (auto fault = fault_of([&] { scopes_.define(name, step.results[next], named); })) {
      report(std::move(*fault), step.origin);
    }
    next += named;
  }
}

void FunctionReader::check_stated_types(const Operation& operation, const Slots& operands) const {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Type& stated = operation.operand_types[i];
    const TensorType& actual = type_of(operands[i]);
    if (is_doubtful_[operands[i]] || (stated.is_supported() && stated.tensor == actual)) {
      continue;
    }
    fail(error(stated.tensor.shape == actual.shape ? codes::type_mismatch : codes::shape_mismatch,
               operation.operands[i].name, " is ", write_type(actual), ", but is used here as ",
               stated.text)
             .expecting(write_type(actual), stated.text)
             .at(reading_.file.locate(stated.text)));
  }
}

OriginId FunctionReader::add_origin(std::string_view name, std::string_view kind,
                                    std::string_view place, std::string_view source,
                                    const Type* type) {
  Origin origin{.name = names_.unique(name),
                .kind = std::string{kind},
                .label = reading_.labels.of(source),
                .location = reading_.file.locate(place)};
  origin.scope = scope_of(kind.contains('.') ? origin.label : "", is_entry_ ? "" : function_.name);
  origin.provenance = {.module = origin.scope, .source = reading_.labels.source_of(source)};
  if (type != nullptr && type->is_supported()) {
    origin.element = type->tensor.element;
    origin.shape = type->tensor.shape;
  }
  reading_.origins->push_back(std::move(origin));
  return reading_.origins->size() - 1;
}

void FunctionReader::report(Diagnostic fault, OriginId origin) {
  ++unsound_count_;
  reading_.diagnostics.push_back(std::move(fault).at((*reading_.origins)[origin]));
}

/// Points each diagnostic that names a field at that part of the operation.
void FunctionReader::narrow_locations(const Operation& operation, std::size_t first) {
  for (Diagnostic& diagnostic : std::span{reading_.diagnostics}.subspan(first)) {
    const std::string field = std::exchange(diagnostic.field, {});
    const Row* const row = find_row(operation.name);
    std::optional<std::string_view> part;
    if (field == "parents" && !operation.operands.empty()) {
      const std::string_view last = operation.operands.back().name;
      part = std::string_view{&operation.operands[0].name.front(), &last.back() + 1};
    } else if ((field == "shape" || field == "dtype" || field == "out_shape") &&
               operation.result_types.size() == 1) {
      part = operation.result_types[0].text;
    } else if (!field.empty() && row != nullptr) {
      part = AttributeReader{operation, reading_.module, reading_.file}.text_of_field(*row, field);
    }
    // What `applies` stands for has operands that are not in the text.
    if (part && operation.text != operation.spelling) {
      diagnostic.location = reading_.file.locate(*part);
    }
  }
}

}  // namespace ulpscope::stablehlo
