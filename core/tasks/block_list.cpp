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
  explicit BlockList(std::set<std::string> file_names) : file_names_{std::move(file_names)} {}

  void add(const Origin& origin) {
    const std::string name = name_text(origin.name);
    // A name that was taken already has been given a suffix, which the file does not know.
    const std::string stem = name.substr(0, name.rfind('#'));
    if (origin.kind == "initializer" || origin.kind == "input") {
      warnings_.push_back(warning(codes::not_in_block_list, "the list names only nodes, so the ",
                                  origin.kind, " ", in_quotes(name),
                                  " is left out, and the converter may narrow or clamp it")
                              .with_fix("check that it is still float32 in the converted model")
                              .at(origin));
    } else if (file_names_.contains(name)) {
      list(name);
    } else if (file_names_.contains(stem)) {
      list(stem);
    } else {
      list(stem);
      warnings_.push_back(
          warning(codes::not_in_block_list,
                  "this node has no name in the file, and is listed by its output, ",
                  in_quotes(stem))
              .with_fix("before converting, set node.name = node.name or node.output[0]")
              .at(origin));
    }
  }

  Converted finish() && { return {json_array(names_, json_string) + "\n", std::move(warnings_)}; }

 private:
  void list(const std::string& name) {
    if (!std::ranges::contains(names_, name)) {
      names_.push_back(name);
    }
  }

  std::set<std::string> file_names_;
  std::vector<std::string> names_;
  Diagnostics warnings_;
};

}  // namespace

Outcome<Converted> write_block_list(const Source& source, const Program& program,
                                    const Plan& plan) {
  auto file_names = onnx::node_names_of(source);
  if (!file_names) {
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
  BlockList list{std::move(*file_names)};
  for (OriginId id = 0; id < treatments.size(); ++id) {
    if (treatments[id].is_kept) {
      list.add((*program.origins)[id]);
    }
  }
  return std::move(list).finish();
}

}  // namespace ulpscope
