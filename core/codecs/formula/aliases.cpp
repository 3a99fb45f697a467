#include "codecs/formula/aliases.hpp"

#include <algorithm>
#include <ranges>

#include "codecs/formula/functions.hpp"
#include "codecs/formula/python_types.hpp"
#include "support/lists.hpp"

namespace ulpscope::formula {
namespace {

using Kind = Expression::Kind;

bool overlap(const Bounds& first, const Bounds& second) {
  for (std::size_t axis = 0; axis < std::min(first.size(), second.size()); ++axis) {
    if (std::max(first[axis].first, second[axis].first) >
        std::min(first[axis].second, second[axis].second)) {
      return false;
    }
  }
  return true;
}

bool is_view_call(const Expression& expression) {
  return expression.kind == Kind::call &&
         is_one_of(expression.word, {"reshape", "transpose", "ravel", "flip"});
}

}  // namespace

Aliases Aliases::of(const Expression& expression, Index rank, Variables& variables) {
  Aliases aliases;
  if (rank <= 0) {
    return aliases;
  }
  if (expression.kind == Kind::name) {
    if (variables.knows(expression)) {
      aliases = variables.at(expression).aliases;
      aliases.pass_on(expression);
    }
    return aliases;
  }
  const bool is_list = expression.kind == Kind::list;
  if (is_list || is_list_operation(expression, variables)) {
    for (const Expression& operand : expression.operands) {
      Aliases part = of(operand, is_list ? rank - 1 : rank, variables);
      part.own_ = is_list ? part.own_ : std::nullopt;
      aliases.hold(part);
    }
    // The rows of `[zeros(2)] * 3` are one array.
    if (!is_list && expression.word == "*" && rank > 1) {
      aliases.hold(View{.storage = std::make_shared<Storage>(), .is_repeated = true});
    }
    return aliases;
  }
  const bool is_index = expression.kind == Kind::index;
  if (!is_index && !is_view_call(expression)) {
    return aliases;
  }
  const Expression& whole = expression.operands[0];
  if (list_depth(whole, variables) > 0 && !is_index) {
    return aliases;
  }
  aliases = of(whole, rank, variables);
  // A slice of a list is a new list, and one of an array is a view.
  if (list_depth(whole, variables) > 0 && expression.operands.back().kind == Kind::slice) {
    aliases.own_.reset();
  }
  if (aliases.own_ && std::exchange(aliases.own_->is_whole, false) && is_index) {
    aliases.own_->bounds = bounds_of_part(variables.shape_of(whole), expression, variables);
  }
  return aliases;
}

Aliases Aliases::or_new() && {
  if (!own_) {
    own_ = View{std::make_shared<Storage>()};
  }
  return std::move(*this);
}

void Aliases::hold(const Aliases& item) {
  if (item.own_) {
    hold(*item.own_);
  }
  for (const View& view : item.held_ | std::views::values) {
    hold(view);
  }
}

void Aliases::hold(const View& view) {
  if (own_ && own_->storage == view.storage) {
    return;
  }
  const auto [held, is_new] = held_.try_emplace(view.storage.get(), view);
  held->second.is_repeated |= !is_new;
  Bounds& bounds = held->second.bounds;
  bounds.resize(std::min(bounds.size(), view.bounds.size()));
  for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
    bounds[axis] = {std::min(bounds[axis].first, view.bounds[axis].first),
                    std::max(bounds[axis].second, view.bounds[axis].second)};
  }
}

void Aliases::pass_on(const Expression& name) {
  if (own_) {
    own_->storage->sharers.insert(&name);
  }
  for (const View& view : held_ | std::views::values) {
    view.storage->sharers.insert(&name);
  }
}

void Aliases::change(const Expression& place, const Bounds& part) {
  if (own_) {
    own_->storage->changes.push_back({&place, own_->is_whole ? part : own_->bounds});
    own_->changes_seen = own_->storage->changes.size();
  }
}

void Aliases::change_item(const Expression& place) {
  for (View& view : held_ | std::views::values) {
    view.storage->changes.push_back({&place, view.bounds});
    view.changes_seen += view.is_repeated ? 0 : 1;
  }
}

void Aliases::check_unchanged(const Expression& name, const Variables& variables) {
  if (own_) {
    check_unchanged(*own_, name, variables);
  }
  for (View& view : held_ | std::views::values) {
    check_unchanged(view, name, variables);
  }
}

void Aliases::check_unchanged(View& view, const Expression& name, const Variables& variables) {
  for (; view.changes_seen < view.storage->changes.size(); ++view.changes_seen) {
    const auto& [place, bounds] = view.storage->changes[view.changes_seen];
    if (overlap(view.bounds, bounds)) {
      rewrite_as_copies(view.storage->sharers, variables);
      refuse(name, error(codes::unsupported, "line ", place->location.begin.line, " changes ",
                         place->source, " in place, which in Python changes ", name.word, " too")
                       .with_fix("keep a value apart with copy(x), or write x = x + y for x += y"));
    }
  }
}

}  // namespace ulpscope::formula
