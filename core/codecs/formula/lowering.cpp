// Statements are carried out in order, and loops are unrolled.

#include "codecs/formula/lowering.hpp"

#include <algorithm>
#include <set>

#include "codecs/formula/assignment.hpp"
#include "codecs/formula/evaluator.hpp"
#include "codecs/formula/literals.hpp"
#include "codecs/formula/python_types.hpp"
#include "codecs/limits.hpp"
#include "engine/control_flow.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;
using Statements = std::vector<Statement>;

/// What a result is called that no variable holds.
constexpr std::string_view unnamed = "result";

bool is_append(const Statement& statement) {
  const Expression& call = statement.value;
  return statement.kind == Statement::Kind::expression && call.is_call("append") &&
         call.spelling != Expression::Spelling::prefixed && !call.operands.empty() &&
         call.operands[0].kind == Kind::name;
}

/// The name whose value the statement changes. It is absent if there is none.
const Expression& changed_by(const Statement& statement) {
  if (is_append(statement)) {
    return statement.value.operands[0];
  }
  return statement.target.kind == Kind::index ? statement.target.operands[0] : statement.target;
}

Site site_of(const Expression& expression, std::string_view variable) {
  return {&expression, variable, true};
}

Variable number_at(const Site& site, const Tensor& exact) {
  return {.number = nearest_double(exact), .pending = std::pair{site, exact}};
}

class Lowering {
 public:
  Lowering(std::string_view text, const Settings& settings, bool is_upgrading)
      : settings_{settings},
        statements_{parse(text, model_.diagnostics)},
        variables_{text, is_upgrading} {}

  Lowered run() && {
    find_lists(statements_);
    run_block(statements_);
    if (outputs_.empty() && model_.diagnostics.empty()) {
      output_last_line();
    }
    Diagnostics& errors = model_.diagnostics;
    std::ranges::stable_sort(errors, {}, [](const Diagnostic& fault) {
      return fault.location.value_or(Location{}).begin.line;
    });
    keep_first_errors(errors);
    model_.origins = graph_.origins();
    model_.program = std::move(graph_).finish(outputs_);
    warn_of_obstacles(model_);
    return {std::move(model_), std::move(sliders_)};
  }

 private:
  void find_lists(const Statements& statements) {
    for (const Statement& statement : statements) {
      if (is_append(statement)) {
        lists_.insert(changed_by(statement).word);
      }
      find_lists(statement.body);
    }
  }

  void run_block(const Statements& statements) {
    for (const Statement& statement : statements) {
      if (graph_.is_exhausted() || fault_count_ > max_errors) {
        return;
      }
      if (!attempt(statement.value, [&] { carry_out(statement); })) {
        mark_faulty(statement);
        ++abandoned_count_;
      }
    }
  }

  bool attempt(const Expression& place, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (Fault& fault) {
      fault.diagnostic.location = fault.diagnostic.location.value_or(place.location);
      model_.diagnostics.push_back(std::move(fault.diagnostic));
      ++fault_count_;
    } catch (const FollowsFault&) {
      return false;
    }
    return false;
  }

  void mark_faulty(const Statement& statement) {
    variables_.set(changed_by(statement).word, {.is_faulty = true});
    for (const Statement& inner : statement.body) {
      mark_faulty(inner);
    }
  }

  void carry_out(const Statement& statement) {
    graph_.spend_steps(1);
    graph_.spend_text(statement.target.source.size() + statement.value.source.size());
    if (statement.kind == Statement::Kind::faulty) {
      throw FollowsFault{};
    }
    if (statement.kind == Statement::Kind::loop) {
      unroll(statement);
    } else if (statement.kind == Statement::Kind::assignment) {
      assign(statement);
    } else if (is_append(statement)) {
      append(statement.value);
    } else if (statement.value.is_call("output")) {
      mark_outputs(statement.value);
    } else {
      const Expression& call = statement.value;
      if (call.is_call("append") && call.spelling == Expression::Spelling::prefixed) {
        rewrite(call.source.substr(0, call.source.find("append")), "", variables_);
      }
      const Value value = value_of(statement.value);
      if (&statement == &statements_.back() && outputs_.empty()) {
        add_output(statement.value, value);
      }
    }
  }

  [[nodiscard]] bool is_in_loop() { return graph_.builder().frame() != nullptr; }

  Call bound(const Expression& expression) {
    Call call{graph_, variables_, expression};
    bind_arguments(function_called(expression), call);
    return call;
  }

  void assign(const Statement& statement) {
    if (statement.target.kind == Kind::index) {
      assign_part(statement);
    } else {
      set_whole(statement, variable_for(statement.target, statement.value), variables_);
    }
  }

  Variable variable_for(const Expression& target, const Expression& value) {
    const Site site = site_of(value, target.word);
    if (value.is_call("param") && !is_in_loop()) {
      return number_at(site, declare_parameter(target, bound(value)));
    }
    if (lists_.contains(target.word) &&
        (value.kind == Kind::list || is_list_operation(value, variables_))) {
      return {.items = evaluator_.items(site, value)};
    }
    if (const auto number = scalar_literal(value, variables_)) {
      return number_at(site, *number);
    }
    const Value result = evaluator_.evaluate(site);
    return {.value = result, .number = variables_.known_number(value)};
  }

  void assign_part(const Statement& statement) {
    const Expression& target = statement.target;
    const Expression& name = target.operands[0];
    const Site site = site_of(target, name.word);
    const Value whole = evaluator_.operand(site, name);
    const Value part = evaluator_.operand(site, statement.value);
    const Value result = graph_.operation(
        site, "update", {whole, part}, [&] { return with_part(whole, target, variables_, part); });
    set_part(statement, part, result, variables_);
  }

  Tensor declare_parameter(const Expression& name, const Call& call) {
    if (parameter_names_.contains(name.word)) {
      refuse(name, error(codes::invalid_id, "the parameter ", name.word, " is declared twice"));
    }
    const Expression& given = *call.find("value");
    const Tensor value =
        scalar_literal(given, variables_).value_or(scalar_of(call.number("value")));
    Slider slider{.name = text(name.word),
                  .value = nearest_double(value),
                  .min = call.number("min"),
                  .max = call.number("max"),
                  .is_logarithmic = call.flag("log")};
    if (slider.value < slider.min || slider.value > slider.max) {
      refuse(given, error(codes::invalid_attribute, "the value must lie between min and max"));
    }
    if (call.find("step") != nullptr) {
      slider.step = call.number("step");
    }
    if (slider.step.value_or(1) <= 0 || (slider.is_logarithmic && slider.min <= 0)) {
      fail(error(codes::invalid_attribute,
                 "a step must be positive, and with log=True so must min"));
    }
    sliders_.push_back(std::move(slider));
    parameter_names_.insert(name.word);
    const auto setting = settings_.find(name.word);
    return setting != settings_.end() ? exact_number(setting->second).value() : value;
  }

  void append(const Expression& expression) {
    const Expression& name = expression.operands[0];
    const Call call = bound(expression);
    if (!variables_.at(name).items) {
      refuse(name, error(codes::type_mismatch, name.word, " is a tensor, and only a list can grow")
                       .with_fix(text("begin with ", name.word, " = []")));
    }
    const Expression& added = *call.find("x");
    const Value item = evaluator_.operand(site_of(expression, name.word), added);
    append_item(name, added, item, variables_);
  }

  void unroll(const Statement& loop) {
    if (!loop.value.is_call("range")) {
      fail(error(codes::syntax, "a loop runs over a range").with_fix("write for i in range(n):"));
    }
    const Call call = bound(loop.value);
    const bool has_start = call.find("stop") != nullptr;
    const Index start = has_start ? call.whole("start") : 0;
    const Index stop = call.whole(has_start ? "stop" : "start");
    const Index step = call.whole("step", 1);
    if (step == 0) {
      fail(error(codes::invalid_attribute, "the step of a range cannot be 0"));
    }
    const Index count = std::max<Index>((stop - start + step + (step > 0 ? -1 : 1)) / step, 0);
    const std::size_t abandoned_before = abandoned_count_;
    repeat(graph_.builder(), count, iteration_count_, [&](Index iteration) {
      Variable counter = number_at(site_of(loop.target, loop.target.word),
                                   scalar_of(static_cast<double>(start + (iteration * step))));
      counter.is_integer = true;
      variables_.set(loop.target.word, std::move(counter));
      run_block(loop.body);
      // A fault is reported for the first iteration that has it.
      return abandoned_count_ == abandoned_before;
    });
  }

  /// A name stands for the node that it has already.
  Value value_of(const Expression& expression) {
    if (expression.kind == Kind::name && variables_.knows(expression)) {
      return evaluator_.read(site_of(expression, expression.word));
    }
    return evaluator_.evaluate(site_of(expression, unnamed));
  }

  void mark_outputs(const Expression& call) {
    if (is_in_loop() || call.operands.empty()) {
      fail(error(codes::invalid_interface, "output takes at least one value, outside any loop")
               .with_fix("collect the values of a loop with append, and mark the list"));
    }
    for (const Expression& marked : call.operands) {
      add_output(marked, marked.keyword.empty()
                             ? value_of(marked)
                             : evaluator_.evaluate(site_of(marked, marked.keyword)));
    }
  }

  void add_output(const Expression& expression, const Value& value) {
    const OriginId origin = graph_.origin_of(value);
    std::string name = name_text((*graph_.origins())[origin].name);
    if (!expression.keyword.empty() || expression.kind == Kind::name) {
      name = expression.keyword.empty() ? expression.word : expression.keyword;
    }
    if (!output_names_.insert(name).second) {
      refuse(expression, error(codes::invalid_interface, "two outputs are called ", name)
                             .with_fix(text("name one, as in output(other=", name, ")")));
    }
    outputs_.push_back(value);
    model_.outputs.push_back(origin);
    model_.output_names.push_back(std::move(name));
  }

  void output_last_line() {
    const Statement* last = statements_.empty() ? nullptr : &statements_.back();
    while (last != nullptr && !last->body.empty()) {
      last = &last->body.back();
    }
    if (last == nullptr || changed_by(*last).kind != Kind::name) {
      model_.diagnostics.push_back(error(codes::invalid_interface, "the formula has no result")
                                       .with_fix("end it with a value, such as sum(ones(4096))")
                                       .at(last != nullptr ? last->value.location : Location{}));
      return;
    }
    const Expression& name = changed_by(*last);
    attempt(name, [&] { add_output(name, evaluator_.read(site_of(name, name.word))); });
  }

  const Settings& settings_;
  Model model_;
  Statements statements_;
  Graph graph_{model_.diagnostics};
  Variables variables_;
  Evaluator evaluator_{graph_, variables_};
  /// The names that `append` is called on.
  std::set<std::string_view> lists_;
  std::vector<Slider> sliders_;
  std::set<std::string_view> parameter_names_;
  Values outputs_;
  std::set<std::string> output_names_;
  std::size_t fault_count_ = 0;
  /// Statements that had a fault, or read the result of one.
  std::size_t abandoned_count_ = 0;
  Index iteration_count_ = 0;
};

}  // namespace

Lowered lower(std::string_view text, const Settings& settings) {
  return Lowering{text, settings, false}.run();
}

Rewrites next_rewrites(std::string_view text) {
  try {
    Lowering{text, Settings{}, true}.run();
  } catch (const Rewrites& rewrites) {
    return rewrites;
  }
  return {};
}

}  // namespace ulpscope::formula
