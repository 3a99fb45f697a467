#include "analysis/warnings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/wording.hpp"
#include "ops/table.hpp"
#include "support/figures.hpp"
#include "support/lists.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope {
namespace {

using wording::mention;

/// Of each kind. The table of nodes has them all.
constexpr std::size_t most_warnings = 10;

/// Warnings of one code. Each layer of a model has the same epsilon and the same mask, so those
/// that tell of the same fault are given once.
class WarningList {
 public:
  explicit WarningList(Code code) : code_{code} {}

  void add(const Origin& origin, const std::string& message, const std::string& fault) {
    const auto [place, is_new] = places_.try_emplace(fault, entries_.size());
    if (is_new) {
      entries_.push_back({warning(code_, wording::capitalised(message)).at(origin)});
    } else {
      ++entries_[place->second].repeats;
    }
  }

  /// The first few, and one more that counts the rest as so many more `what`.
  [[nodiscard]] Diagnostics shortened(std::string_view what) const {
    const std::size_t shown = entries_.size() > most_warnings + 1 ? most_warnings : entries_.size();
    Diagnostics warnings;
    for (const auto& [first, repeats] : std::span{entries_}.first(shown)) {
      warnings.push_back(first);
      warnings.back().message +=
          repeats > 0 ? text(" The same goes for ", counted(repeats, "other"), ".") : "";
    }
    Index rest = 0;
    for (const Entry& entry : std::span{entries_}.subspan(shown)) {
      rest += 1 + entry.repeats;
    }
    if (rest > 0) {
      warnings.push_back(warning(code_, grouped(rest), " more ", what));
    }
    return warnings;
  }

 private:
  struct Entry {
    Diagnostic first;
    Index repeats = 0;
  };

  Code code_;
  std::vector<Entry> entries_;
  /// By fault.
  std::map<std::string, std::size_t> places_;
};

std::string overflow_of(const RangeUse& use) {
  return text(use.overflowed > 0 ? " overflows " : " saturates ", use.element(), ": ",
              wording::values_beyond(use), ".");
}

std::string subject_of(const Origin& origin, const StoredRange& stored) {
  return stored.weight.empty() ? mention(origin)
                               : text("the ", stored.weight, " of ", mention(origin));
}

/// By origin: whether its value goes anywhere but into sums, where a tiny one is lost anyway.
std::vector<bool> find_factors(const Program& program) {
  std::vector<bool> is_factor(program.nodes.size());
  std::vector<bool> has_factor(program.origins->size());
  for (const NodeId output : program.outputs) {
    is_factor[output] = true;
  }
  for (NodeId id = program.nodes.size(); id-- > 0;) {
    const Node& node = program.nodes[id];
    const bool hands_on = operator_of(node).only_moves || is_conversion(node);
    if (hands_on ? is_factor[id] : !is_one_of(node.kind, {"add", "sub"})) {
      for (const NodeId parent : node.parents) {
        is_factor[parent] = true;
      }
    }
    has_factor[node.origin] = has_factor[node.origin] || is_factor[id];
  }
  return has_factor;
}

/// Trained weights always have values next to zero. Losing those is less than rounding the largest
/// loses, unless all are tiny.
bool loses_much(const RangeUse& use) {
  return use.zeroed > 0 && std::ldexp(use.largest_zeroed, use.format->precision()) > use.largest;
}

Diagnostics margin_warnings(const Origins& origins, const std::vector<LostMargin>& margins) {
  WarningList warnings{codes::margin_vanishes};
  std::set<OriginId> seen;
  for (const LostMargin& margin : margins) {
    if (margin.rounded != 0 && seen.insert(margin.constant).second) {
      warnings.add(origins[margin.constant], wording::margin_lost(origins, margin, "can give"),
                   text(margin.decimal, " in ", margin.format));
    }
  }
  return warnings.shortened("constants lose their margin.");
}

}  // namespace

Diagnostics device_warnings(const Column& column) {
  std::set<std::string> rows;
  for (NodeId id = 0; column.planned && id < column.planned->program->nodes.size(); ++id) {
    const auto& rule = column.planned->program->nodes[id].arithmetic.device;
    if (rule && !rule->unit.is_measured) {
      rows.insert(text(rule->unit.operands, " products in ", rule->unit.accumulator, " on the ",
                       find_device(rule->unit.device)->title));
    }
  }
  if (rows.empty()) {
    return {};
  }
  return {note(codes::unmeasured_device, "Sums of ", listed({std::from_range, rows}, "and"),
               " follow a published model, and were never measured on the hardware.")};
}

Diagnostics stored_value_warnings(const Program& program, const Column& column,
                                  bool is_within_limit) {
  const Origins& origins = *program.origins;
  const std::vector<LostMargin> margins = find_lost_margins(program, column.treatments);
  const std::vector<bool> is_factor = find_factors(program);
  const auto matters = [&](const StoredRange& stored) {
    const bool is_multiplied =
        stored.weight.empty() ? is_factor[stored.origin] : stored.weight != "bias";
    // A single number is a setting of the model, such as an epsilon.
    return loses_much(stored.use) &&
           (stored.use.count == 1 || (is_multiplied && !is_within_limit) ||
            std::ranges::contains(margins, stored.origin, &LostMargin::constant));
  };
  WarningList overflows{codes::constant_overflows};
  WarningList underflows{codes::constant_vanishes};
  RangeUse stray;
  std::set<std::pair<OriginId, std::string>> seen;
  for (const StoredRange& stored : column.stored_ranges) {
    const Origin& origin = origins[stored.origin];
    const RangeUse& use = stored.use;
    const bool is_by_design = stored.quantisation && stored.quantisation->is_dynamic();
    if (is_by_design || use.beyond() + use.zeroed == 0 ||
        !seen.emplace(stored.origin, stored.weight).second) {
      continue;
    }
    const std::string subject = subject_of(origin, stored);
    if (use.beyond() > 0) {
      const std::string fault = overflow_of(use);
      overflows.add(origin, subject + fault, fault);
    }
    if (matters(stored)) {
      const std::string fault =
          text(" underflows ", use.element(), ": ", wording::values_zeroed(use), ".");
      underflows.add(origin, subject + fault, fault);
    } else if (use.zeroed > 0) {
      stray.add(use);
    }
  }
  Diagnostics warnings = overflows.shortened("constants and weights overflow.");
  warnings.append_range(margin_warnings(origins, margins));
  warnings.append_range(underflows.shortened("constants and weights underflow."));
  if (stray.zeroed > 0) {
    warnings.push_back(note(codes::constant_vanishes, "Scattered among the weights, ",
                            wording::values_zeroed(stray), "."));
  }
  return warnings;
}

Diagnostics overflow_warnings(const Origins& origins, const Column& column, bool is_within_limit,
                              const std::optional<Cause>& cause) {
  std::set<OriginId> explained;
  for (const StoredRange& stored : column.stored_ranges) {
    if (stored.use.beyond() > 0) {
      explained.insert(stored.origin);
    }
  }
  if (cause && cause->origin) {
    explained.insert(*cause->origin);
    explained.insert_range(cause->accomplices);
    explained.insert(cause->affected.begin(), cause->affected.end());
  }
  WarningList warnings{codes::other_overflow};
  for (OriginId id = 0; id < origins.size(); ++id) {
    const NodeStatistics& node = column.nodes[id];
    const auto quantisation = column.treatments[id].quantisation(false);
    const bool clips = quantisation && !quantisation->is_dynamic() && node.operands.beyond() > 0;
    const RangeUse& use = clips ? node.operands : node.result;
    if (use.beyond() > 0 && !explained.contains(id)) {
      const std::string fault = overflow_of(use);
      warnings.add(
          origins[id],
          text(clips ? "an operand of " : "", mention(origins[id]), fault,
               is_within_limit ? " On these inputs the output stays within its limit." : ""),
          fault);
    }
  }
  return warnings.shortened("nodes overflow.");
}

}  // namespace ulpscope
