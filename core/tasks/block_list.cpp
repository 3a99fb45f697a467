#include "tasks/block_list.hpp"

#include <algorithm>
#include <set>

#include "codecs/json/writer.hpp"
#include "codecs/onnx/reader.hpp"
#include "precision/treatment.hpp"

namespace ulpscope {
namespace {

/// A converter narrows an initializer once, for all its readers, if any of them is not listed.
std::optional<OriginId> find_shared_initializer(const Origins& origins,
                                                const Treatments& treatments) {
  std::set<OriginId> read_wide;
  std::set<OriginId> read_narrow;
  for (OriginId id = 0; id < origins.size(); ++id) {
    (treatments[id].is_kept ? read_wide : read_narrow).insert_range(origins[id].parents);
  }
  for (const OriginId id : read_wide) {
    if (treatments[id].is_kept && origins[id].kind == "initializer" && read_narrow.contains(id)) {
      return id;
    }
  }
  return std::nullopt;
}

class BlockList {
 public:
  void add(const Origin& origin, const onnx::Place& place) {
    const std::string name = name_text(origin.name);
    if (place.node == nullptr) {
      warnings_.push_back(warning(codes::not_in_block_list, "the list names only nodes, so the ",
                                  origin.kind, " ", in_quotes(name),
                                  " is left out, and the converter may narrow or clamp it")
                              .with_fix("check that it is still float32 in the converted model")
                              .at(origin));
    } else if (!place.node->name.empty()) {
      list(place.node->name);
    } else {
      const std::string& stem = place.node->outputs.at(0);
      list(stem);
      warnings_.push_back(
          warning(codes::not_in_block_list,
                  "this node has no name in the file, and is listed by its output, ",
                  in_quotes(stem))
              .with_fix("before converting, set node.name = node.name or node.output[0]")
              .at(origin));
    }
  }

  Converted finish() && {
    if (names_.empty()) {
      warnings_.push_back(
          warning(codes::not_in_block_list, "the block list is empty, since the plan keeps no node")
              .with_fix("if float16 fails, find a fix with tune, and export its plan"));
    }
    return {json_array(names_, json_string) + "\n", std::move(warnings_)};
  }

 private:
  void list(const std::string& name) {
    if (!std::ranges::contains(names_, name)) {
      names_.push_back(name);
    }
  }

  std::vector<std::string> names_;
  Diagnostics warnings_;
};

}  // namespace

Outcome<Converted> write_block_list(const Source& source, const Program& program,
                                    const Plan& plan) {
  const std::vector<onnx::Place>* const places = onnx::places_of(source);
  if (places == nullptr) {
    return refusal(error(codes::unsupported, "a block list is for ONNX models, and this is not one")
                       .with_fix("export the plan, or the planned program"));
  }
  const Treatments treatments = treatments_of(program, plan);
  if (to_text(plan.precision) != "float16,compute=float32" || !plan.rules.empty()) {
    return refusal(error(codes::not_in_block_list, "a block list holds only kept names, and its ",
                         "converter does what the plan float16,compute=float32 does, so it ",
                         "cannot carry this plan")
                       .with_fix("find the fix for float16,compute=float32, and export that"));
  }
  if (const auto shared = find_shared_initializer(*program.origins, treatments)) {
    return refusal(error(codes::not_in_block_list, "a block list cannot keep this initializer in ",
                         "float32, because a node that is not kept reads it too")
                       .with_fix("keep every node that reads it")
                       .at((*program.origins)[*shared]));
  }
  BlockList list;
  for (OriginId id = 0; id < treatments.size(); ++id) {
    if (!treatments[id].is_kept) {
      continue;
    }
    if (lies_in_function(*places, id)) {
      return refusal(error(codes::not_in_block_list, "a block list cannot name this node, which ",
                           "lies in a function of the model")
                         .with_fix("expand the functions with onnx.inliner.inline_local_functions, "
                                   "and find the fix for that file")
                         .at((*program.origins)[id]));
    }
    list.add((*program.origins)[id], (*places)[id]);
  }
  return std::move(list).finish();
}

}  // namespace ulpscope
