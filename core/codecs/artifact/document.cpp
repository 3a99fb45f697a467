#include "codecs/artifact/document.hpp"

#include <algorithm>
#include <set>

#include "codecs/limits.hpp"
#include "graph/limits.hpp"

namespace ulpscope::artifact {
namespace {

int read_version(const Record& root) {
  if (const auto later = root.find("artifact");
      later && later->is(Json::Kind::object) && !root.has("nodes")) {
    later->refuse(error(codes::unknown_format,
                        "this is a later TorchLean layout, with steps and operator records in "
                        "place of nodes, which ulpscope does not read")
                      .with_fix("export with a revision that writes torchlean.ir.v2"));
  }
  if (!root.has("format") && !root.has("nodes") && root.has("inputs")) {
    fail(error(codes::unknown_format, "this file holds inputs, and no model").at(root.location()));
  }
  const Field format = root["format"];
  if (format.string() != "torchlean.ir.v1" && format.string() != "torchlean.ir.v2") {
    format.refuse(R"("torchlean.ir.v1" or "torchlean.ir.v2")", codes::unknown_format);
  }
  return format.string().ends_with('1') ? 1 : 2;
}

IdList read_inputs(const Record& root, int version) {
  const char* const key = version == 1 ? "input_id" : "input_ids";
  if (const auto other = root.find(version == 1 ? "input_ids" : "input_id")) {
    other->refuse(error(codes::invalid_interface, "version ", version, " has no key ",
                        in_quotes(other->key()))
                      .expecting(in_quotes(key), in_quotes(other->key()))
                      .with_fix(version == 1 ? R"(set "format" to "torchlean.ir.v2")"
                                             : R"(list the inputs under "input_ids" alone)"));
  }
  const Field field = root[key];
  return {field, version == 1 ? Indices{field.natural()} : field.list()};
}

IdList read_outputs(const Record& root, int version) {
  if (version == 1 && !root.has("output_ids") && root.has("output_id")) {
    return {root["output_id"], {root["output_id"].natural()}};
  }
  const Field field = root["output_ids"];
  if (field.list().empty()) {
    field.refuse(error(codes::invalid_interface, "the model has no outputs")
                     .with_fix("list the id of at least one node"));
  }
  return {field, field.list()};
}

/// Parents are found by position, so past one misplaced id none of them can be trusted.
std::vector<Record> read_nodes(const Field& field) {
  if (field.array().size() > max_nodes) {
    field.refuse(too_many_nodes());
  }
  std::vector<Record> nodes;
  for (const Json item : field.array()) {
    const Field id = nodes.emplace_back(field.part(item).record())["id"];
    if (const Index position = std::ssize(nodes) - 1; id.natural() != position) {
      id.refuse(error(codes::invalid_id, "the node at position ", position, " has the id ",
                      id.natural(), ", but ids must count up from 0")
                    .expecting(position, id.natural()));
    }
  }
  if (nodes.empty()) {
    field.refuse(error(codes::invalid_field, "the model has no nodes"));
  }
  return nodes;
}

/// Why this id names no tensor node, if it does not.
std::optional<std::string> fault_of_id(const Document& document, Index id) {
  if (id >= std::ssize(document.nodes)) {
    return text("the last node is ", document.nodes.size() - 1);
  }
  return document.is_tuple[id] ? std::optional{"it is a tuple"} : std::nullopt;
}

void check_inputs(const Document& document, const IdList& inputs, Diagnostics& diagnostics) {
  const auto report = [&](Diagnostic fault) {
    diagnostics.push_back(std::move(fault).at(inputs.field.location()));
  };
  // A node whose kind is at fault has its own error, and may have been meant as an input.
  const auto has_error = [&](Index id) {
    return std::ranges::contains(diagnostics, std::optional<NodeName>{id}, &Diagnostic::node);
  };
  std::set<Index> listed;
  for (const Index id : inputs.ids) {
    if (has_enough_errors(diagnostics)) {
      return;
    }
    if (!listed.insert(id).second) {
      report(error(codes::invalid_interface, "node ", id, " is listed twice as an input"));
    } else if (const auto fault = fault_of_id(document, id)) {
      report(error(codes::invalid_interface, "node ", id, " is listed as an input, but ", *fault));
    } else if (!says(document.nodes[id], "kind", "input") && !has_error(id)) {
      report(error(codes::invalid_interface, "node ", id,
                   R"( is listed as an input, but its kind is not "input")"));
    }
  }
  for (Index id = 0; id < std::ssize(document.nodes); ++id) {
    const Record& node = document.nodes[id];
    if (says(node, "kind", "input") && !is_tuple(node) && !listed.contains(id)) {
      report(error(codes::invalid_interface, "node ", id, " is an input, but is not listed as one")
                 .with_fix(document.version == 1
                               ? "version 1 has one input: write version 2"
                               : text("add ", id, " to ", in_quotes(inputs.field.key()))));
    }
  }
}

}  // namespace

Document read_document(const Record& root, Diagnostics& diagnostics) {
  Document document{.version = read_version(root)};
  if (auto fault = fault_of([&] { document.inputs = read_inputs(root, document.version); })) {
    diagnostics.push_back(std::move(*fault));
  }
  if (auto fault = fault_of([&] { document.outputs = read_outputs(root, document.version); })) {
    diagnostics.push_back(std::move(*fault));
  }
  document.nodes = read_nodes(root["nodes"]);
  std::ranges::transform(document.nodes, std::back_inserter(document.is_tuple), is_tuple);
  document.is_typed = std::ranges::any_of(
      document.nodes, [](const Record& node) { return !is_tuple(node) && node.has("dtype"); });
  return document;
}

void check_interface(const Document& document, Diagnostics& diagnostics) {
  if (document.inputs) {
    check_inputs(document, *document.inputs, diagnostics);
  }
  if (!document.outputs) {
    return;
  }
  for (const Index id : document.outputs->ids) {
    if (const auto fault = fault_of_id(document, id); fault && !has_enough_errors(diagnostics)) {
      diagnostics.push_back(
          error(codes::invalid_interface, "node ", id, " is listed as an output, but ", *fault)
              .at(document.outputs->field.location()));
    }
  }
}

bool says(const Record& node, std::string_view key, std::string_view value) {
  const auto field = node.find(key);
  return field && field->is(Json::Kind::string) && field->string() == value;
}

}  // namespace ulpscope::artifact
