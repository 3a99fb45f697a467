#include "codecs/onnx/provenance.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "codecs/file.hpp"
#include "codecs/limits.hpp"

namespace ulpscope::onnx {
namespace {

/// PyTorch lists the enclosing modules and then the node: "['', 'block', 'block.attn', 'mul']".
std::string_view module_in_list(std::string_view list) {
  const std::size_t end = list.rfind("', '");
  const std::size_t start = end == list.npos || end == 0 ? list.npos : list.rfind('\'', end - 1);
  return start == list.npos ? "" : list.substr(start + 1, end - start - 1);
}

/// Other exporters put the scope in the name: "/block/attn/MatMul".
std::string_view scope_in_name(std::string_view name) {
  name.remove_prefix(name.starts_with('/') ? 1 : 0);
  return name.contains('/') ? name.substr(0, name.rfind('/')) : "";
}

/// PyTorch's older exporter writes the module `layer1.0.conv` as "layer1/layer1.0/conv".
std::string module_in_scope(std::string_view scope) {
  std::string module;
  std::string_view previous;
  for (const auto piece : std::views::split(scope, '/')) {
    const std::string_view part{piece};
    const bool repeats = !previous.empty() && part.starts_with(text(previous, "."));
    module += repeats ? text(part.substr(previous.size())) : text(module.empty() ? "" : ".", part);
    previous = part;
  }
  return module;
}

std::string_view trimmed_line(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

/// The "file:line" of a call, where `marker` stands between the two. PyTorch's own files, and code
/// that it generated, are no place that the model's owner could change.
std::optional<std::string> source_in(std::string_view call, std::string_view marker) {
  const std::size_t end = call.rfind(marker);
  if (end == call.npos) {
    return std::nullopt;
  }
  const std::string_view path = call.substr(0, end);
  std::string_view line = call.substr(end + marker.size());
  line = line.substr(0, line.find_first_not_of("0123456789"));
  const bool is_torch = path.contains("-packages/torch/") || path.contains(R"(-packages\torch\)");
  if (line.empty() || is_torch || path.starts_with("<eval_with_key")) {
    return std::nullopt;
  }
  return cut_to_name_length(text(base_name(path), ":", line));
}

/// A Python traceback, which has the innermost call last.
Provenance place_in_traceback(std::string_view traceback) {
  constexpr std::string_view opening = "File \"";
  Provenance place;
  bool awaits_code = false;
  for (const auto piece : std::views::split(traceback, '\n')) {
    const std::string_view line = trimmed_line(std::string_view{piece});
    if (line.starts_with(opening)) {
      const auto source = source_in(line.substr(opening.size()), "\", line ");
      awaits_code = source.has_value();
      place = source ? Provenance{.source = *source} : place;
    } else if (std::exchange(awaits_code, false)) {
      place.code = cut_to_name_length(line);
    }
  }
  return place;
}

/// The older exporter's lines of "model.py(12): forward", which have the innermost call first.
Provenance place_in_doc_string(std::string_view doc_string) {
  for (const auto piece : std::views::split(doc_string, '\n')) {
    const std::string_view line{piece};
    const std::size_t end = line.contains(".py(") ? line.rfind("): ") : line.npos;
    if (const auto source = end != line.npos ? source_in(line.substr(0, end), "(") : std::nullopt) {
      return {.source = *source};
    }
  }
  return {};
}

}  // namespace

std::string scope_of(const NodeNotes& notes) {
  std::string scope{module_in_list(notes.scopes)};
  std::ranges::replace(scope, '.', '/');
  return scope.empty() ? text(scope_in_name(notes.name)) : scope;
}

Provenance provenance_of(const NodeNotes& notes) {
  Provenance provenance = notes.stack_trace.empty() ? place_in_doc_string(notes.doc_string)
                                                    : place_in_traceback(notes.stack_trace);
  provenance.module = cut_to_name_length(module_in_list(notes.scopes));
  if (provenance.module.empty()) {
    // TensorFlow Lite joins the names of the nodes that it has fused with semicolons.
    const std::string_view name{notes.name};
    const std::string scope = cut_to_name_length(scope_in_name(name.substr(0, name.find(';'))));
    provenance.module = notes.name.starts_with('/') ? module_in_scope(scope) : scope;
  }
  return provenance;
}

}  // namespace ulpscope::onnx
