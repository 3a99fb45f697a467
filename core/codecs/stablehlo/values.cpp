#include "codecs/stablehlo/values.hpp"

namespace ulpscope::stablehlo {

void Scopes::close(std::size_t mark) {
  for (; order_.size() > mark; order_.pop_back()) {
    definitions_.erase(order_.back());
  }
}

void Scopes::define(std::string_view name, Slot first, Index count) {
  const auto [definition, is_new] = definitions_.emplace(name, Definition{first, count});
  if (!is_new) {
    // Later uses most likely mean the later value.
    definition->second = {first, count};
    fail(error(codes::invalid_id, name, " is defined already, on line ",
               file_.locate(definition->first).begin.line)
             .at(file_.locate(name)));
  }
  order_.push_back(name);
}

Slot Scopes::find(const syntax::Name& use) const {
  const auto found = definitions_.find(use.name);
  if (found == definitions_.end()) {
    fail(error(codes::invalid_parent, use.name, " is not defined before this use")
             .at(file_.locate(use.name)));
  }
  const auto [first, count] = found->second;
  if (use.number < 0 || use.number >= count) {
    fail(error(codes::invalid_parent, use.name, " has ", counted(count, "result"),
               ", so there is no ", use.name, "#", use.number)
             .expecting(text("an index below ", count), use.number)
             .at(file_.locate(use.name)));
  }
  return first + static_cast<Slot>(use.number);
}

OriginNames::OriginNames(const syntax::Function& function, bool is_entry)
    : prefix_{is_entry ? "" : text("@", function.name, "/")} {
  for (const syntax::Operation& operation : function.body->operations) {
    if (!operation.results.empty()) {
      const std::string_view name = operation.results[0].name;
      uses_.emplace(name, Uses{&name.front(), 1});
    }
  }
}

std::string OriginNames::unique(std::string_view name) {
  Uses& uses = uses_[name];
  if (uses.outermost == &name.front() || ++uses.count == 1) {
    return text(prefix_, name);
  }
  return text(prefix_, name, "~", uses.count);
}

}  // namespace ulpscope::stablehlo
