// Operators that arrange elements and change none.

#include <algorithm>
#include <numeric>

#include "codecs/onnx/operators/families.hpp"

namespace ulpscope::onnx {
namespace {

Results reshape_node(const Site& site) {
  const Value x = site.input();
  const Indices written = site.has("shape") ? site.list("shape") : site.input(1).known_integers();
  site.require_list("its shape", written, std::ssize(written), -1);
  Indices extents = written;
  for (Index axis = 0; axis < std::min(std::ssize(extents), static_cast<std::ptrdiff_t>(x.rank()));
       ++axis) {
    if (extents[axis] == 0 && !site.flag("allowzero")) {
      extents[axis] = x.shape()[axis];
    }
  }
  if (const auto open = std::ranges::find(extents, -1); open != extents.end()) {
    *open = 1;
    const Index rest = Shape{extents}.element_count();
    if (rest <= 0 || std::ranges::contains(extents, -1) || x.shape().element_count() % rest != 0) {
      site.refuse(codes::shape_mismatch, "cannot make ", x.shape(), " into ", written);
    }
    *open = x.shape().element_count() / rest;
  }
  return reshape(x, Shape{extents});
}

Results flatten(const Site& site) {
  const Shape shape = site.input().shape();
  const Index written = site.integer("axis", 1);
  const Index axis = written == shape.rank() ? written : site.axis(written, shape.rank());
  return reshape(site.input(),
                 {shape.before(axis).element_count(), shape.from(axis).element_count()});
}

Results squeeze(const Site& site) {
  const Shape shape = site.input().shape();
  Indices axes = site.axes(site.list_or_input("axes", 1).value_or(Indices{}), shape.rank());
  if (axes.empty()) {
    axes = indices_below(shape.rank());
    std::erase_if(axes, [&](Index axis) { return shape[axis] != 1; });
  }
  if (shape.at(axes).element_count() != 1) {
    site.refuse(codes::shape_mismatch, "cannot remove the axes ", axes, " of ", shape,
                ", whose dimensions are not 1");
  }
  return reshape(site.input(), shape.at(shape.other_axes(axes)));
}

Results unsqueeze(const Site& site) {
  const Indices written = site.has("axes") ? site.list("axes") : site.input(1).known_integers();
  if (std::ssize(written) > Shape::max_rank) {
    site.refuse(codes::limit_exceeded, "adds more than ", Shape::max_rank, " axes");
  }
  Indices axes = site.axes(written, site.input().rank() + std::ssize(written));
  std::ranges::sort(axes);
  Shape shape = site.input().shape();
  for (const Index axis : axes) {
    shape = shape.before(axis) + Shape{1} + shape.from(axis);
  }
  return reshape(site.input(), shape);
}

Results transpose(const Site& site) {
  const Value x = site.input();
  Indices reversed = indices_below(x.rank());
  std::ranges::reverse(reversed);
  return permute(x, site.axes(site.list("perm", reversed), x.rank()));
}

Results expand(const Site& site) {
  const Indices extents = site.input(1).known_integers();
  site.require_list("its shape", extents, std::ssize(extents), 0);
  const auto shape = broadcast_shapes(site.input().shape(), Shape{extents});
  if (!shape) {
    site.refuse(codes::shape_mismatch, "cannot stretch ", site.input().shape(), " to ", extents);
  }
  return broadcast(site.input(), *shape);
}

Results concat(const Site& site) {
  return concatenate(site.inputs(), site.axis(site.integer("axis", 1), site.input().rank()));
}

Results split(const Site& site) {
  const Value x = site.input();
  const Index axis = site.axis(site.integer("axis", 0), x.rank());
  const Index extent = x.shape()[axis];
  const Index count = site.output_count();
  if (const Index stated = site.integer("num_outputs", count); stated != count) {
    site.refuse(codes::invalid_field, "has num_outputs ", stated, ", but ",
                counted(count, "output"));
  }
  Indices lengths = site.list_or_input("split", 1).value_or(Indices{});
  if (lengths.empty()) {
    // The pieces are equal, but for a shorter last one.
    const Index each = (extent + count - 1) / count;
    for (Index piece = 0; piece < count; ++piece) {
      lengths.push_back(std::clamp<Index>(extent - (piece * each), 0, each));
    }
  }
  site.require_list("split", lengths, count, 0);
  if (std::reduce(lengths.begin(), lengths.end()) != extent) {
    site.refuse(codes::shape_mismatch, "cannot cut axis ", axis, " of ", x.shape(), " into ",
                lengths);
  }
  Values pieces;
  for (Index start = 0; const Index length : lengths) {
    pieces.push_back(slice(x, axis, start, length));
    start += length;
  }
  return pieces;
}

Results depth_to_space(const Site& site) {
  const Value x = site.input_of_rank(0, 4, 4);
  const Shape shape = x.shape();
  const Index block = site.integer("blocksize");
  site.require_list("blocksize", {block}, 1, 1);
  if (shape[1] % (block * block) != 0) {
    site.refuse(codes::shape_mismatch, "cannot spread ", counted(shape[1], "channel"),
                " over blocks of ", block, " by ", block);
  }
  const Index channels = shape[1] / (block * block);
  const bool has_blocks_first = site.choice("mode", {"DCR", "CRD"}) == "DCR";
  const Shape depth =
      has_blocks_first ? Shape{block, block, channels} : Shape{channels, block, block};
  const Value spread =
      permute(reshape(x, Shape{shape[0]} + depth + shape.from(2)),
              has_blocks_first ? Indices{0, 3, 4, 1, 5, 2} : Indices{0, 1, 4, 2, 5, 3});
  return reshape(spread, {shape[0], channels, shape[2] * block, shape[3] * block});
}

Results space_to_depth(const Site& site) {
  const Value x = site.input_of_rank(0, 4, 4);
  const Shape shape = x.shape();
  const Index block = site.integer("blocksize");
  site.require_list("blocksize", {block}, 1, 1);
  if (shape[2] % block != 0 || shape[3] % block != 0) {
    site.refuse(codes::shape_mismatch, "cannot cut ", shape, " into blocks of ", block, " by ",
                block);
  }
  const Shape plane{shape[2] / block, shape[3] / block};
  const Value blocks = reshape(x, shape.before(2) + Shape{plane[0], block, plane[1], block});
  const bool has_blocks_first = site.choice("mode", {"DCR", "CRD"}) == "DCR";
  const Value stacked =
      permute(blocks, has_blocks_first ? Indices{0, 3, 5, 1, 2, 4} : Indices{0, 1, 3, 5, 2, 4});
  return reshape(stacked, Shape{shape[0], stacked.shape().between(1, 4).element_count()} + plane);
}

Results tile(const Site& site) {
  Value x = site.input();
  const Indices repeats = site.input(1).known_integers();
  site.require_list("repeats", repeats, x.rank(), 0);
  for (Index axis = 0; axis < x.rank(); ++axis) {
    const Shape shape = x.shape();
    if (repeats[axis] != 1) {
      const Shape single = shape.before(axis) + Shape{1} + shape.from(axis);
      x = reshape(broadcast(reshape(x, single), single.with(axis, repeats[axis])),
                  shape.with(axis, saturating_multiply(shape[axis], repeats[axis])));
    }
  }
  return x;
}

bool drops_elements(const Site& site) {
  if (site.opset() < 7) {
    return !site.flag("is_test") && site.real("ratio", 0.5F) != 0;
  }
  const bool is_training = site.optional_input(2) && site.scalar_input(2).known_integers()[0] != 0;
  return is_training && (!site.optional_input(1) || site.scalar_input(1).known_numbers()[0] != 0);
}

Results dropout(const Site& site) {
  const Value x = site.input();
  if (drops_elements(site)) {
    fail(error(codes::invalid_field, "Dropout is in training mode, whose draws are not defined")
             .with_fix("export the model after calling model.eval()"));
  }
  // Until opset 10 the mask had the type of the data.
  const ElementType type = site.opset() < 10 ? x.element() : ElementType::boolean();
  return Values{x, broadcast(numbers(site.builder(), type, {1}, {}), x.shape())};
}

}  // namespace

Rules layout_rules() {
  return {
      {"Concat", concat, {any_count, {{"axis"}}}},
      {"DepthToSpace", depth_to_space, {1, {{"blocksize"}, {"mode", 11}}}},
      {"Dropout", dropout, {3, {{"is_test", 1, 6}, {"ratio", 1, 11}, {"seed", 12}}}},
      {"Expand", expand, {2}},
      {"Flatten", flatten, {1, {{"axis"}}}},
      {"Identity", [](const Site& site) { return site.input(); }, {1}},
      {"Reshape", reshape_node, {2, {{"allowzero", 14}, {"shape", 1, 4}}}},
      {"SpaceToDepth", space_to_depth, {1, {{"blocksize"}, {"mode", 28}}}},
      {"Split", split, {2, {{"axis"}, {"num_outputs", 18}, {"split", 1, 12}}}},
      {"Squeeze", squeeze, {2, {{"axes", 1, 12}}}},
      {"Tile", tile, {2}},
      {"Transpose", transpose, {1, {{"perm"}}}},
      {"Unsqueeze", unsqueeze, {2, {{"axes", 1, 12}}}},
  };
}

}  // namespace ulpscope::onnx
