// Branches and loops. Only the branch that is taken is lowered, so the other may have any shapes,
// and need not be sound for these inputs.

#include <algorithm>

#include "codecs/onnx/flow/flow_site.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "engine/control_flow.hpp"
#include "support/lists.hpp"

namespace ulpscope::onnx {
namespace {

Data if_node(const FlowSite& site) {
  const auto count = static_cast<std::size_t>(site.output_count());
  const Block& then_branch = site.body("then_branch", 0, count);
  const Block& else_branch = site.body("else_branch", 0, count);
  const Value condition = site.tensor_in(site.datum(0), "its condition");
  return site.run(decided(site, condition, Decision::branch) != 0 ? then_branch : else_branch, {});
}

Data operands_between(const FlowSite& site, std::size_t first, std::size_t end) {
  Data data;
  for (std::size_t place = first; place < end; ++place) {
    data.push_back(site.datum(place));
  }
  return data;
}

/// The last results of a body, of which each iteration adds one slice.
class ScanOutputs {
 public:
  ScanOutputs(const FlowSite& site, const Block& body, std::size_t first)
      : site_{site}, body_{body}, first_{first}, slices_(body.graph->outputs.size() - first) {}

  [[nodiscard]] std::size_t count() const { return slices_.size(); }

  /// Leaves the results that come before them.
  void take_from(Data& results) {
    for (std::size_t i = 0; i < count(); ++i) {
      Values& slices = slices_[i];
      slices.push_back(site_.tensor_in(results[first_ + i], "each scan output"));
      if (slices.back().shape() != slices[0].shape()) {
        site_.refuse(codes::shape_mismatch, "needs one shape for its scan output ",
                     in_quotes(declared(i).name), ", but got ", slices[0].shape(), " and, in ",
                     "iteration ", slices.size() - 1, ", ", slices.back().shape());
      }
    }
    results.erase(results.begin() + static_cast<std::ptrdiff_t>(first_), results.end());
  }

  [[nodiscard]] Value stacked(std::size_t i, Index axis = 0, bool is_reversed = false) const {
    Values slices = slices_[i];
    if (slices.empty()) {
      return without_slices(declared(i), axis);
    }
    if (is_reversed) {
      std::ranges::reverse(slices);
    }
    return stack(slices, site_.axis(axis, slices[0].rank() + 1));
  }

 private:
  [[nodiscard]] const FileValue& declared(std::size_t i) const {
    return body_.graph->outputs[first_ + i];
  }

  /// Only the declaration is left to go by. An open extent is 0, as in ONNX Runtime.
  [[nodiscard]] Value without_slices(const FileValue& output, Index written_axis) const {
    if (output.data_type == 0) {
      site_.refuse(codes::missing_field, "makes no iteration, and its body declares no type for ",
                   in_quotes(output.name));
    }
    const Shape slice{mapped(output.extents.value_or(std::vector<Extent>{}), &Extent::size)};
    const Index axis = site_.axis(written_axis, slice.rank() + 1);
    const Tensor zero = Tensor::scalar(element_type(output.data_type), Word{});
    return broadcast(constant_of(site_.builder(), zero),
                     slice.before(axis) + Shape{0} + slice.from(axis));
  }

  const FlowSite& site_;
  const Block& body_;
  std::size_t first_;
  std::vector<Values> slices_;
};

Data loop(const FlowSite& site) {
  Builder& builder = site.builder();
  const std::size_t count = std::max<std::size_t>(site.operand_count(), 2);
  const Block& body = site.body("body", count, count - 1);
  const Index most = site.has_operand(0) ? decided(site, site.tensor_in(site.datum(0), "its count"),
                                                   Decision::iterations)
                                         : saturated_index;
  // With a count alone, ONNX has the body's condition ignored.
  const bool has_condition = site.has_operand(1) || !site.has_operand(0);
  const auto always = [&] {
    return constant_of(builder, Tensor::scalar(ElementType::boolean(), Word{1}));
  };
  // The condition, and then the values that are carried.
  Data state = operands_between(site, 2, count);
  state.insert(state.begin(),
               site.has_operand(1) ? site.datum(1) : Datum{site.as_argument(body, 1, always)});
  ScanOutputs scanned{site, body, state.size()};

  const auto goes_on = [&](Index iteration) {
    return iteration < most &&
           (!has_condition ||
            decided(site, site.tensor_in(state[0], "its condition"), Decision::exit) != 0);
  };
  unroll_while(builder, goes_on, [&](Index iteration) {
    const auto number = [&] { return integers(builder, {iteration}, {}); };
    state.insert(state.begin(), site.as_argument(body, 0, number));
    state = site.run(body, std::move(state));
    scanned.take_from(state);
  });
  state.erase(state.begin());
  for (std::size_t i = 0; i < scanned.count(); ++i) {
    state.emplace_back(scanned.stacked(i));
  }
  return state;
}

/// An input or an output of a scan is gone through along this axis.
struct ScanWay {
  Index axis = 0;
  bool is_reversed = false;
};

std::vector<ScanWay> ways_of(const Site& site, std::string_view axes_name,
                             std::string_view directions_name, std::size_t count) {
  const Indices axes = site.list(axes_name, Indices(count));
  const Indices directions = site.list(directions_name, Indices(count));
  site.require_list(axes_name, axes, static_cast<Index>(count), -Shape::max_rank);
  site.require_list(directions_name, directions, static_cast<Index>(count), 0);
  std::vector<ScanWay> ways;
  for (std::size_t i = 0; i < count; ++i) {
    ways.push_back({axes[i], directions[i] != 0});
  }
  return ways;
}

/// `operands` are the states and then the scan inputs, and the results likewise.
Values scan_once(const FlowSite& site, const Values& operands, std::size_t state_count) {
  const Block& body = site.body("body", operands.size(), state_count);
  const std::span inputs = std::span{operands}.subspan(state_count);
  std::vector<ScanWay> ways =
      ways_of(site, "scan_input_axes", site.opset() < 9 ? "directions" : "scan_input_directions",
              inputs.size());
  Indices lengths;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ways[i].axis = site.axis(ways[i].axis, inputs[i].rank());
    lengths.push_back(inputs[i].shape()[ways[i].axis]);
  }
  if (std::ranges::min(lengths) != std::ranges::max(lengths)) {
    site.refuse(codes::shape_mismatch, "needs scan inputs of one length, but got ", lengths);
  }

  Data state{std::from_range, std::span{operands}.first(state_count)};
  ScanOutputs scanned{site, body, state_count};
  unroll(site.builder(), lengths[0], [&](Index iteration) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Index index = ways[i].is_reversed ? lengths[0] - 1 - iteration : iteration;
      state.emplace_back(site.as_argument(body, state_count + i,
                                          [&] { return pick(inputs[i], ways[i].axis, index); }));
    }
    state = site.run(body, std::move(state));
    scanned.take_from(state);
  });
  Values results = mapped(state, [&](const Datum& it) { return site.tensor_in(it, "each state"); });
  for (const auto& [axis, is_reversed] :
       ways_of(site, "scan_output_axes", "scan_output_directions", scanned.count())) {
    results.push_back(scanned.stacked(results.size() - state_count, axis, is_reversed));
  }
  return results;
}

/// In opset 8 every operand has a batch axis, and each entry of the batch a length of its own.
Values scan_batch(const FlowSite& site, const Values& operands, std::size_t state_count) {
  const Shape sizes = site.input_of_rank(state_count + 1, 2).shape().before(2);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Shape leading = sizes.before(i < state_count ? 1 : 2);
    if (site.input_of_rank(i + 1, leading.rank()).shape().before(leading.rank()) != leading ||
        sizes[0] == 0) {
      site.refuse(codes::shape_mismatch, "needs a batch of the shape ", leading, " that is not ",
                  "empty, but its input number ", i + 2, " has the shape ", operands[i].shape());
    }
  }
  site.builder().spend_entries(sizes[0]);
  const Indices lengths = site.has_operand(0)
                              ? site.input(0).known_integers()
                              : Indices(static_cast<std::size_t>(sizes[0]), sizes[1]);
  site.require_list("its lengths", lengths, sizes[0], 1);

  std::vector<Values> entries;
  for (Index entry = 0; entry < sizes[0]; ++entry) {
    Values own = mapped(operands, [&](const Value& x) { return pick(x, 0, entry); });
    for (Value& input : std::span{own}.subspan(state_count)) {
      input = slice(input, 0, 0, lengths[entry]);
    }
    own = scan_once(site, own, state_count);
    for (Value& output : std::span{own}.subspan(state_count)) {
      const Shape none{Indices(static_cast<std::size_t>(output.rank()))};
      const Shape rest = none.with(0, sizes[1] - lengths[entry]);
      output = pad(output, none.extents(), rest.extents(), output.number(0));
    }
    entries.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      entries[i].push_back(own[i]);
    }
  }
  return mapped(entries, [](const Values& pieces) { return stack(pieces, 0); });
}

Data scan(const FlowSite& site) {
  const bool is_batched = site.opset() < 9;
  const Values operands =
      mapped(operands_between(site, is_batched ? 1 : 0, site.operand_count()),
             [&](const Datum& operand) { return site.tensor_in(operand, "each input"); });
  const Index input_count = site.integer("num_scan_inputs");
  if (input_count < 1 || input_count > std::ssize(operands)) {
    site.refuse(codes::invalid_attribute, "cannot scan ", input_count, " of ",
                counted(std::ssize(operands), "input"));
  }
  const std::size_t state_count = operands.size() - static_cast<std::size_t>(input_count);
  return {std::from_range, (is_batched ? scan_batch : scan_once)(site, operands, state_count)};
}

Data sequence_map(const FlowSite& site) {
  const std::size_t length = site.sequence(0).size();
  const Block& body = site.body("body", site.operand_count(), 1);
  const Data operands = operands_between(site, 0, site.operand_count());
  for (std::size_t place = 0; place < operands.size(); ++place) {
    if (!operands[place].is_tensor() && site.sequence(place).size() != length) {
      site.refuse(codes::shape_mismatch, "needs sequences of one length, but got ", length, " and ",
                  site.sequence(place).size());
    }
  }
  Data sequences(body.graph->outputs.size(), Datum{Datum::Kind::sequence});
  unroll(site.builder(), static_cast<Index>(length), [&](Index iteration) {
    const auto item_of = [&](const Datum& it) {
      return Datum{it.tensors[it.is_tensor() ? 0 : iteration]};
    };
    const Data results = site.run(body, mapped(operands, item_of));
    for (std::size_t i = 0; i < results.size(); ++i) {
      sequences[i].tensors.push_back(site.tensor_in(results[i], "each output of its body"));
    }
  });
  return sequences;
}

}  // namespace

Rules control_rules() {
  return {
      {.op_type = "If", .schema = {1, {{"else_branch"}, {"then_branch"}}}, .flow = if_node},
      {.op_type = "Loop", .schema = {any_count, {{"body"}}}, .flow = loop},
      {.op_type = "Scan",
       .schema = {any_count,
                  {{"body"},
                   {"directions", 8, 8},
                   {"num_scan_inputs"},
                   {"scan_input_axes", 9},
                   {"scan_input_directions", 9},
                   {"scan_output_axes", 9},
                   {"scan_output_directions", 9}}},
       .flow = scan},
      {.op_type = "SequenceMap", .schema = {any_count, {{"body"}}}, .flow = sequence_map},
  };
}

}  // namespace ulpscope::onnx
