#include "precision/word_sources.hpp"

#include "ops/table.hpp"

namespace ulpscope {

NodeIds find_word_sources(const Program& program) {
  NodeIds sources;
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    const Node& node = program.nodes[id];
    const bool passes_on =
        node.parents.size() == 1 && (is_conversion(node) || operator_of(node).only_moves);
    sources.push_back(passes_on ? sources[node.parents[0]] : id);
  }
  return sources;
}

}  // namespace ulpscope
