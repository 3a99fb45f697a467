#include "codecs/stablehlo/survey.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "codecs/limits.hpp"
#include "codecs/stablehlo/operations.hpp"
#include "graph/limits.hpp"
#include "support/spelling.hpp"

namespace ulpscope::stablehlo {
namespace {

using syntax::Function;

std::string advice_for(std::string_view lacking) {
  constexpr std::array collectives{"all_reduce", "all_gather", "all_to_all",  "reduce_scatter",
                                   "collective", "replica_id", "partition_id"};
  if (std::ranges::any_of(collectives, [&](const char* name) { return lacking.contains(name); })) {
    return "export the model for one device";
  }
  if (lacking.contains("dynamic")) {
    return "export the model with fixed sizes";
  }
  if (lacking.contains(" ") || !lacking.contains('.')) {
    return "";
  }
  // Names differ little beside their dialect, so only the rest is compared.
  const std::size_t start = lacking.find('.') + 1;
  std::vector<std::string> known;
  for (const Row& row : rows()) {
    if (row.name.starts_with(lacking.substr(0, start))) {
      known.emplace_back(row.name.substr(start));
    }
  }
  const auto nearest = nearest_spelling(lacking.substr(start), known);
  return nearest ? text("if it is a slip, write ", lacking.substr(0, start), *nearest) : "";
}

class Surveyor {
 public:
  Surveyor(const syntax::Module& module, const Scanner& file) : file_{file} {
    for (const Function& function : module.functions) {
      if (!by_name_.emplace(function.name, &function).second) {
        refuse(function.spelling, codes::invalid_id, "@", function.name, " is defined twice");
      }
    }
    visit(entry_of(module));
  }

  Survey finish() && {
    for (const auto& [what, uses] : lacking_) {
      if (has_enough_errors(survey_.lacking)) {
        break;
      }
      const std::string count = uses.count > 1 ? text(" (", uses.count, " uses)") : "";
      survey_.lacking.push_back(error(codes::unsupported, "ulpscope does not support ", what, count)
                                    .with_fix(advice_for(what))
                                    .at(file_.locate(uses.first)));
    }
    return std::move(survey_);
  }

 private:
  struct Uses {
    std::string_view first;
    Index count = 0;
  };

  template <class... Parts>
  [[noreturn]] void refuse(std::string_view place, Code code, const Parts&... parts) const {
    fail(error(code, parts...).at(file_.locate(place)));
  }

  [[nodiscard]] const Function& entry_of(const syntax::Module& module) const {
    const auto main = by_name_.find("main");
    const auto first = std::ranges::find_if(module.functions, [](const Function& function) {
      return !function.is_private && function.body;
    });
    if (main == by_name_.end() && first == module.functions.end()) {
      fail(error(codes::invalid_interface, "the module has no @main, and no public function"));
    }
    return main != by_name_.end() ? *main->second : *first;
  }

  void visit(const Function& function) {
    if (!function.body) {
      refuse(function.spelling, codes::opaque_call, "@", function.name, " has no body to run");
    }
    callers_.push_back(&function);
    note(function.result_types);
    visit(*function.body);
    callers_.pop_back();
    is_done_[&function] = true;
    survey_.functions.push_back(&function);
  }

  void visit(const syntax::Block& block) {
    if (++depth_ > max_graph_depth) {
      fail(nests_too_deep().at(file_.locate(block.end)));
    }
    for (const syntax::Argument& argument : block.arguments) {
      note({argument.type});
    }
    for (const syntax::Operation& operation : block.operations) {
      visit(operation);
    }
    --depth_;
  }

  void visit(const syntax::Operation& operation) {
    if (!operation.is_return() && find_row(operation.name) == nullptr) {
      const auto target = syntax::find(operation.attributes, "call_target_name");
      note(operation.name + (target ? " @" + syntax::symbol_name(*target) : ""),
           operation.spelling);
      return;
    }
    note(operation.result_types);
    for (const syntax::Block& region : operation.regions) {
      visit(region);
    }
    const auto token = callee_of(operation);
    const auto callee = token ? by_name_.find(syntax::symbol_name(*token)) : by_name_.end();
    if (callee == by_name_.end() || is_done_[callee->second]) {
      return;
    }
    if (std::ranges::contains(callers_, callee->second)) {
      refuse(*token, codes::unsupported, "ulpscope does not support recursion, but @",
             callee->first, " leads to a call of itself");
    }
    visit(*callee->second);
  }

  void note(const Types& types) {
    for (const Type& type : types) {
      if (!type.is_supported()) {
        const bool is_phrase = type.lacking.contains(' ') || type.lacking == "tuples";
        note(text(is_phrase ? "" : "the type ", type.lacking), type.text);
      }
    }
  }

  void note(const std::string& what, std::string_view place) {
    Uses& uses = lacking_[what];
    if (uses.count++ == 0 || place.data() < uses.first.data()) {
      uses.first = place;
    }
  }

  const Scanner& file_;
  std::map<std::string, const Function*> by_name_;
  std::map<const Function*, bool> is_done_;
  std::vector<const Function*> callers_;
  int depth_ = 0;
  std::map<std::string, Uses> lacking_;
  Survey survey_;
};

}  // namespace

Survey survey(const syntax::Module& module, const Scanner& file) {
  return Surveyor{module, file}.finish();
}

std::optional<std::string_view> callee_of(const syntax::Operation& operation) {
  if (operation.name == "stablehlo.composite") {
    return syntax::find(operation.attributes, "decomposition");
  }
  return operation.name == "func.call" ? syntax::find(operation.attributes, "callee")
                                       : std::nullopt;
}

bool is_supported(const syntax::Operation& operation) {
  return find_row(operation.name) != nullptr &&
         std::ranges::all_of(operation.result_types, &Type::is_supported);
}

}  // namespace ulpscope::stablehlo
