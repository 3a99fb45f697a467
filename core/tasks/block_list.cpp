#include "tasks/block_list.hpp"

#include <algorithm>

#include "codecs/json/writer.hpp"
#include "codecs/onnx/reader.hpp"
#include "precision/treatment.hpp"

namespace ulpscope {
namespace {

template <class... Parts>
Diagnostic warning(const Parts&... parts) {
  return error(codes::not_in_block_list, parts...).with_severity(Severity::warning);
}

class BlockList {
 public:
  explicit BlockList(std::set<std::string> file_names) : file_names_{std::move(file_names)} {}

  void add(const Origin& origin) {
    const std::string name = name_text(origin.name);
    // A name that was taken already has been given a suffix, which the file does not know.
    const std::string stem = name.substr(0, name.rfind('#'));
    if (origin.kind == "initializer" || origin.kind == "input") {
      warnings_.push_back(warning("the list names only nodes, so the ", origin.kind, " ",
                                  in_quotes(name),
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
          warning("this node has no name in the file, and is listed by its output, ",
                  in_quotes(stem))
              .with_fix("before converting, set node.name = node.name or node.output[0]")
              .at(origin));
    }
  }

  Converted finish(const Plan& plan) && {
    if (to_text(plan.precision) != "float16,compute=float32" || !plan.rules.empty()) {
      warnings_.push_back(warning("the converter does what the plan float16,compute=float32 does, ",
                                  "and the list carries only the kept names of this plan")
                              .with_fix("find the fix for that plan"));
    }
    return {json_array(names_, json_string) + "\n", std::move(warnings_)};
  }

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
  BlockList list{std::move(*file_names)};
  const Treatments treatments = treatments_of(program, plan);
  for (OriginId id = 0; id < treatments.size(); ++id) {
    if (treatments[id].is_kept) {
      list.add((*program.origins)[id]);
    }
  }
  return std::move(list).finish(plan);
}

}  // namespace ulpscope
