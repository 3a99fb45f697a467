#include "codecs/artifact/origins.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "codecs/json/writer.hpp"
#include "codecs/limits.hpp"
#include "engine/checker.hpp"

namespace ulpscope::artifact {
namespace {

/// A node that names no origin, as one added in an editor may not, is its own. The bool is
/// whether the origin is repeated.
std::pair<Origin, bool> read_origin(const Record& node, const Origin& own) {
  Origin origin = own;
  origin.parents.clear();
  const auto field = node.find_set("origin");
  if (!field) {
    return {origin, false};
  }
  const Record record = field->record();
  const auto text_or = [&](std::string_view key, const std::string& fallback) {
    return record.has(key) ? record[key].string() : fallback;
  };
  const Field name = record["name"];
  origin.name = name.is(Json::Kind::number) ? NodeName{name.natural()} : NodeName{name.string()};
  check_name_length(name_text(origin.name), name.location());
  origin.kind = text_or("kind", own.kind);
  origin.scope = text_or("scope", "");
  origin.provenance.module = origin.scope;
  return {origin, record.has("repeated") && record["repeated"].boolean()};
}

/// The joined origins, and the place among them of each node of the file.
struct Joining {
  Origins origins;
  /// A file says that an origin is repeated, but not by what, so its nodes share a bare frame.
  std::vector<std::shared_ptr<const Frame>> frames;
  std::vector<OriginId> places;
};

Joining join_by_name(const Document& document, const Origins& own) {
  Joining joining;
  std::map<std::string, OriginId> by_name;
  std::set<OriginId> inputs;
  for (OriginId id = 0; id < own.size(); ++id) {
    auto [origin, is_repeated] = read_origin(document.nodes[id], own[id]);
    const auto [entry, is_new] = by_name.try_emplace(name_text(origin.name), by_name.size());
    const OriginId place = entry->second;
    if (own[id].kind == "input") {
      inputs.insert(place);
    }
    if (is_new) {
      joining.origins.push_back(std::move(origin));
      joining.frames.push_back(is_repeated ? std::make_shared<const Frame>() : nullptr);
    } else if (inputs.contains(place)) {
      fail(error(codes::invalid_id, "an input needs an origin of its own, but ",
                 in_quotes(entry->first), " is given twice")
               .at(own[id]));
    }
    joining.origins[place].element = own[id].element;
    joining.origins[place].shape = own[id].shape;
    joining.places.push_back(place);
  }
  return joining;
}

/// An origin that a loop repeats may read a later one, which is left out so that there is no cycle.
void link_parents(const Origins& own, Joining& joining) {
  std::set<std::pair<OriginId, OriginId>> links;
  for (OriginId id = 0; id < own.size(); ++id) {
    const OriginId child = joining.places[id];
    for (const OriginId operand : own[id].parents) {
      const OriginId parent = joining.places[operand];
      if (parent < child && links.emplace(parent, child).second) {
        joining.origins[child].parents.push_back(parent);
      }
    }
  }
  // The steps of an operation may read its weights first, but the operation lists them last.
  for (Origin& origin : joining.origins) {
    std::ranges::stable_partition(origin.parents, [&](OriginId parent) {
      return joining.origins[parent].kind == "input" || !joining.origins[parent].parents.empty();
    });
  }
}

}  // namespace

bool has_origins(const Record& root) {
  const auto format = root.find("origins");
  return format && format->is(Json::Kind::string) && format->string().starts_with("ulpscope.");
}

std::string write_origin(const Origin& origin, bool is_repeated) {
  ObjectWriter writer;
  const std::string name = name_text(origin.name);
  writer.add("name", std::holds_alternative<Index>(origin.name) ? name : json_string(name));
  writer.add_string("kind", origin.kind);
  if (!origin.scope.empty()) {
    writer.add_string("scope", origin.scope);
  }
  if (is_repeated) {
    writer.add("repeated", "true");
  }
  return writer.finish();
}

void join_origins(const Record& root, const Document& document, Model& model) {
  Program program = **std::exchange(model.program, std::nullopt);
  if (root["origins"].string() != origins_format) {
    root["origins"].refuse(in_quotes(origins_format), codes::unknown_format);
  }
  Joining joining = join_by_name(document, *model.origins);
  link_parents(*model.origins, joining);

  for (Node& node : program.nodes) {
    node.origin = joining.places[node.origin];
    node.frame = joining.frames[node.origin];
  }
  for (auto* const interface : {&model.inputs, &model.outputs}) {
    for (OriginId& id : *interface) {
      id = joining.places[id];
    }
  }
  for (Diagnostic& diagnostic : model.diagnostics) {
    if (diagnostic.node) {
      diagnostic.node = joining.origins[joining.places[std::get<Index>(*diagnostic.node)]].name;
    }
  }
  for (const OriginId output : model.outputs) {
    model.output_names.push_back(to_text(joining.origins[output]));
  }
  model.origins = program.origins = std::make_shared<const Origins>(std::move(joining.origins));
  model.program = check(std::move(program)).value();
}

}  // namespace ulpscope::artifact
