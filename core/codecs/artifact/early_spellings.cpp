#include "codecs/artifact/early_spellings.hpp"

#include <algorithm>
#include <array>

namespace ulpscope::artifact {
namespace {

struct EarlyKind {
  std::string_view kind;
  std::string_view successor;
  Index least_rank;
  Index most_rank = Shape::max_rank;
};

constexpr auto early_kinds = std::to_array<EarlyKind>({
    {"conv2d", "conv", 3},
    {"max_pool2d", "max_pool", 3},
    {"max_pool2d_pad", "max_pool", 3},
    {"avg_pool2d", "avg_pool", 3},
    {"avg_pool2d_pad", "avg_pool", 3},
    {"batch_norm2d_nchw_eval", "batch_norm_eval", 4, 4},
    {"swap_first_two", "transpose", 2},
    {"transpose3d_last_two", "transpose", 3, 3},
});

const EarlyKind* find_early_kind(std::string_view kind) {
  const auto found = std::ranges::find(early_kinds, kind, &EarlyKind::kind);
  return found != early_kinds.end() ? &*found : nullptr;
}

void check_rank(const EarlyKind& early, const Shape& operand) {
  if (operand.rank() < early.least_rank || operand.rank() > early.most_rank) {
    const std::string wanted =
        text(early.least_rank < early.most_rank ? "at least " : "", early.least_rank, " axes");
    fail(error(codes::rank_mismatch, early.kind, " needs an operand with ", wanted,
               ", but its shape is ", operand)
             .in_field("parents")
             .expecting(wanted, operand));
  }
}

/// One stride and one padding serve both axes.
Attributes read_window(const Record& record, bool is_padded) {
  return {{"spatial_rank", Index{2}},
          {"kernel", Indices{record["kH"].natural(), record["kW"].natural()}},
          {"stride", Indices(2, record["stride"].saturating_natural())},
          {"padding", Indices(2, is_padded ? record["padding"].natural() : 0)}};
}

Attributes read_early_attributes(const Record& record, const EarlyKind& early, Index rank) {
  if (early.successor == "conv") {
    Attributes attributes = read_window(record, true);
    attributes.set("padding_after", attributes.get<Indices>("padding"));
    attributes.set("dilation", Indices{1, 1});
    attributes.set("groups", Index{1});
    attributes.set("channel_axis", rank - 3);
    attributes.set("in_channels", record["inC"].natural());
    attributes.set("out_channels", record["outC"].natural());
    return attributes;
  }
  if (early.successor == "batch_norm_eval") {
    return {{"channel_axis", Index{1}}, {"channels", record["channels"].natural()}};
  }
  if (early.successor == "transpose") {
    const Index first = early.kind == "swap_first_two" ? 0 : 1;
    return {{"axis1", first}, {"axis2", first + 1}};
  }
  return read_window(record, early.kind.ends_with("_pad"));
}

}  // namespace

std::optional<std::string_view> successor_of_early_kind(std::string_view kind) {
  const EarlyKind* const early = find_early_kind(kind);
  return early != nullptr ? std::optional{early->successor} : std::nullopt;
}

void translate_early_spelling(const Record& record, const std::optional<Shape>& operand,
                              Node& node) {
  const bool is_reduction = node.kind == "reduce_sum" || node.kind == "reduce_mean";
  if (is_reduction && record.has("axis") && !record.has("axes")) {
    node.attributes = {{"axes", Indices{record["axis"].natural()}}, {"keepdim", false}};
  } else if (const EarlyKind* const early = find_early_kind(node.kind)) {
    if (operand) {
      check_rank(*early, *operand);
    }
    node.kind = early->successor;
    node.attributes =
        read_early_attributes(record, *early, operand ? operand->rank() : early->least_rank);
  }
}

}  // namespace ulpscope::artifact
