#include "codecs/stablehlo/attribute_text.hpp"

#include "codecs/stablehlo/algorithm.hpp"
#include "ops/table.hpp"
#include "support/lists.hpp"

namespace ulpscope::stablehlo {
namespace {

using Texts = std::vector<std::string>;

std::string ranges_of(const Node& node) {
  Texts ranges;
  for (std::size_t axis = 0; axis < node.list("strides").size(); ++axis) {
    const Index stride = node.list("strides")[axis];
    ranges.push_back(text(node.list("start_indices")[axis], ":", node.list("limit_indices")[axis],
                          stride == 1 ? "" : text(":", stride)));
  }
  return text(ranges);
}

std::string array_entry(std::string_view name, const Indices& values) {
  const std::string list = text(values);
  return text(name, " = array<i64", values.empty() ? "" : ": ", list.substr(1, list.size() - 2),
              ">");
}

std::string integer_entry(const Node& node, std::string_view name) {
  return text(name, " = ", node.integer(name), " : i64");
}

std::string padding_entry(const Node& node) {
  std::vector<Indices> pairs(node.list("padding_low").size());
  for (std::size_t axis = 0; axis < pairs.size(); ++axis) {
    pairs[axis] = {node.list("padding_low")[axis], node.list("padding_high")[axis]};
  }
  return text("padding = dense<", pairs.empty() ? "" : text(pairs), "> : tensor<", pairs.size(),
              "x2xi64>");
}

/// "[b, 0, 1, f]"
std::string layout_of(const Indices& places, std::string_view first, std::string_view second) {
  Texts roles(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    roles[places[i]] = i >= 2 ? text(i - 2) : text(i == 0 ? first : second);
  }
  return text(roles);
}

Texts convolution_entries(const Node& node) {
  Texts entries{text("dimension_numbers = #stablehlo.conv<",
                     layout_of(node.list("input_dimensions"), "b", "f"), "x",
                     layout_of(node.list("kernel_dimensions"), "o", "i"), "->",
                     layout_of(node.list("output_dimensions"), "b", "f"), ">"),
                padding_entry(node), integer_entry(node, "feature_group_count"),
                integer_entry(node, "batch_group_count")};
  for (const char* const name : {"window_strides", "lhs_dilation", "rhs_dilation"}) {
    entries.push_back(array_entry(name, node.list(name)));
  }
  if (const Indices& reversed = node.list("reversed_dimensions"); !reversed.empty()) {
    Texts flags(node.list("window_strides").size(), "false");
    for (const Index axis : reversed) {
      flags[axis] = "true";
    }
    entries.push_back("window_reversal = array<i1: " + joined(flags) + ">");
  }
  if (node.attributes.has("precision")) {
    const std::string each = text("#stablehlo<precision ", node.choice("precision"), ">");
    entries.push_back(text("precision_config = ", Texts{each, each}));
  }
  return entries;
}

/// The fields of `#stablehlo.gather<...>` or of scatter's, which the node has under their names.
std::string numbering_of(const Node& node) {
  Texts fields;
  for (const AttributeSpec& spec : find_operator(node.kind)->attributes) {
    if (spec.type == AttributeType::naturals && spec.name != "slice_sizes" &&
        !node.list(spec.name).empty()) {
      fields.push_back(text(spec.name, " = ", node.list(spec.name)));
    }
  }
  fields.push_back(text("index_vector_dim = ", node.integer("index_vector_dim")));
  return joined(fields);
}

}  // namespace

std::string pretty_items(const Row& row, const Node& node, const Texts& operands) {
  Texts items = operands;
  for (const Spelling& spelling : row.attributes) {
    const auto* const list = std::get_if<Indices>(node.attributes.find(spelling.in_node));
    items.push_back(text(spelling.keyword, " = ",
                         list != nullptr ? text(*list) : text(node.integer(spelling.in_node))));
  }
  if (node.kind == "ulpscope.slice") {
    items[0] += " " + ranges_of(node);
  } else if (node.kind == "ulpscope.compare") {
    items.insert(items.begin(), node.choice("comparison_direction"));
    if (node.attributes.has("total_order") && node.flag("total_order")) {
      items.emplace_back("TOTALORDER");
    }
  } else if (node.kind == "ulpscope.reduce_precision") {
    items.push_back(
        text("format = e", node.integer("exponent_bits"), "m", node.integer("mantissa_bits")));
  } else if (node.kind == "ulpscope.dot") {
    for (const std::string_view role : {"batching", "contracting"}) {
      const Indices& lhs = node.list(text("lhs_", role, "_dimensions"));
      if (!lhs.empty() || role == "contracting") {
        items.push_back(
            text(role, "_dims = ", lhs, " x ", node.list(text("rhs_", role, "_dimensions"))));
      }
    }
    if (const auto algorithm = ops::algorithm_of(node.attributes)) {
      items.push_back("algorithm = " + write_algorithm(*algorithm));
    } else if (node.attributes.has("precision")) {
      items.push_back(text("precision = ", Texts(2, node.choice("precision"))));
    }
  }
  return joined(items);
}

Texts generic_entries(const Node& node, Index rank) {
  const std::string_view kind = node.kind;
  if (kind == "ulpscope.convolution") {
    return convolution_entries(node);
  }
  if (kind == "ulpscope.gather") {
    return {"dimension_numbers = #stablehlo.gather<" + numbering_of(node) + ">",
            array_entry("slice_sizes", node.list("slice_sizes"))};
  }
  if (kind == "ulpscope.scatter") {
    return {"scatter_dimension_numbers = #stablehlo.scatter<" + numbering_of(node) + ">"};
  }
  if (kind == "ulpscope.sort") {
    return {integer_entry(node, "dimension"), "is_stable = true"};
  }
  if (kind == "ulpscope.top_k") {
    return {integer_entry(node, "k")};
  }
  if (kind == "ulpscope.map" || kind == "ulpscope.fixed_map") {
    return {array_entry("dimensions", indices_below(rank))};
  }
  Texts entries;
  for (const AttributeSpec& spec : find_operator(kind)->attributes) {
    if (spec.name == "padding_low") {
      entries.push_back(padding_entry(node));
    } else if (spec.type == AttributeType::naturals || spec.type == AttributeType::bounds) {
      entries.push_back(array_entry(spec.name, node.list(spec.name)));
    }
  }
  return entries;
}

}  // namespace ulpscope::stablehlo
