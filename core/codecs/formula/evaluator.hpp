#pragma once

// From expressions to nodes.

#include <map>

#include "codecs/formula/functions.hpp"

namespace ulpscope::formula {

class Evaluator {
 public:
  Evaluator(Graph& graph, Variables& variables) : graph_{graph}, variables_{variables} {}

  /// The nodes are named after the site's variable.
  Value evaluate(const Site& site);
  /// A part of the expression at `whole`.
  Value operand(const Site& whole, const Expression& part);
  /// The items of a list, written out or named.
  Values items(const Site& whole, const Expression& list);
  /// The value of a name, with no node of its own.
  Value read(const Site& site);
  Value constant(const Site& site, const Tensor& exact);

 private:
  Value apply(const Site& site, const Function& function);
  Value combine_lists(const Site& site, bool may_be_elementwise);

  Graph& graph_;
  Variables& variables_;
  std::map<const Function*, Index> call_counts_;
};

}  // namespace ulpscope::formula
