#include "ops/rules.hpp"

#include <array>

#include "ops/formulas.hpp"

namespace ulpscope::ops {
namespace {

[[noreturn]] void fail_on_axis(const Check& check, std::string_view attribute, Index axis,
                               const Shape& shape) {
  const std::string range =
      shape.rank() == 0 ? "a tensor with axes" : text("an axis from 0 to ", shape.rank() - 1);
  fail(error(codes::invalid_axis, check.name, " names axis ", axis, ", but a tensor of shape ",
             shape, " has ", counted(shape.rank(), "axis", "axes"))
           .in_field(attribute)
           .expecting(range, axis));
}

}  // namespace

Shape declared_shape(const Check& check) { return check.node.type.shape; }

Shape common_shape(const Check& check) {
  for (std::size_t i = 1; i < check.operands.size(); ++i) {
    if (check.shape(i) == check.shape()) {
      continue;
    }
    Diagnostic fault =
        error(codes::shape_mismatch, check.name, " needs operands of one shape, but got ",
              check.shape(), " and ", check.shape(i))
            .in_field("parents")
            .expecting(check.shape(), check.shape(i));
    if (const auto both = broadcast_shapes(check.shape(), check.shape(i))) {
      const std::size_t smaller = *both == check.shape() ? i : 0;
      fault.fix = text("broadcast ", operand_name(check, smaller), " to ", *both, " first");
    }
    fail(std::move(fault));
  }
  return check.shape();
}

Index checked_axis(const Check& check, std::string_view attribute) {
  const Index axis = check.node.integer(attribute);
  if (axis < 0 || axis >= check.shape().rank()) {
    fail_on_axis(check, attribute, axis, check.shape());
  }
  return axis;
}

const Indices& checked_axes(const Check& check, std::string_view attribute, const Shape& shape) {
  const Indices& axes = check.node.list(attribute);
  for (const Index axis : axes) {
    if (axis < 0 || axis >= shape.rank()) {
      fail_on_axis(check, attribute, axis, shape);
    }
  }
  if (!shape.has_distinct_axes(axes)) {
    fail(error(codes::invalid_axis, check.name, " names an axis twice in ", attribute)
             .in_field(attribute)
             .expecting("each axis once", axes));
  }
  return axes;
}

const Indices& checked_list(const Check& check, std::string_view attribute, Index count) {
  const Indices& list = check.node.list(attribute);
  if (std::ssize(list) != count) {
    fail(error(codes::invalid_attribute, check.name, " needs ", counted(count, "entry", "entries"),
               " in ", attribute, ", but got ", list.size())
             .in_field(attribute)
             .expecting(counted(count, "entry", "entries"), list));
  }
  return list;
}

void require_positive(const Check& check, std::string_view attribute) {
  const auto* const list = std::get_if<Indices>(check.node.attributes.find(attribute));
  for (const Index value : list != nullptr ? *list : Indices{check.node.integer(attribute)}) {
    if (value < 1) {
      fail(error(codes::invalid_attribute, check.name, " needs ", attribute,
                 " to be at least 1, but got ", value)
               .in_field(attribute)
               .expecting("at least 1", value));
    }
  }
}

void require_groups(const Check& check, std::string_view attribute, Index extent,
                    std::string_view what) {
  const Index groups = check.node.integer(attribute);
  if (extent % groups != 0) {
    fail(error(codes::invalid_attribute, check.name, " cannot split its ", extent, " ", what,
               " into ", groups, " equal groups")
             .in_field(attribute)
             .expecting(text("a divisor of ", extent), groups));
  }
}

void require_operand_shape(const Check& check, std::string_view attribute) {
  const Shape stated{check.node.list(attribute)};
  if (stated != check.shape()) {
    fail(error(codes::shape_mismatch, check.name, " has ", attribute, " ", stated,
               ", but its operand has the shape ", check.shape())
             .in_field(attribute)
             .expecting(check.shape(), stated)
             .with_fix(text("set ", attribute, " to ", check.shape())));
  }
}

void require_least_rank(const Check& check, std::size_t operand, Index rank) {
  if (check.shape(operand).rank() < rank) {
    const std::string wanted = "at least " + counted(rank, "axis", "axes");
    fail(error(codes::rank_mismatch, check.name, " needs ", operand_name(check, operand),
               " to have ", wanted, ", but its shape is ", check.shape(operand))
             .in_field("parents")
             .expecting(wanted, check.shape(operand)));
  }
}

void require_scalar(const Check& check, std::size_t operand, std::string_view role) {
  if (check.shape(operand).rank() != 0) {
    fail(error(codes::shape_mismatch, check.name, " needs a scalar as its ", role,
               ", but got the shape ", check.shape(operand))
             .in_field("parents")
             .expecting(Shape{}, check.shape(operand)));
  }
}

void require_operand_type(const Check& check, std::size_t operand, const ElementType& type) {
  if (check.element(operand) != type) {
    fail(error(codes::type_mismatch, check.name, " needs ", operand_name(check, operand), " to be ",
               type, ", but it is ", check.element(operand))
             .in_field("parents")
             .expecting(type, check.element(operand))
             .with_fix(text("insert a cast to ", type)));
  }
}

void require_shape(const Check& check, std::size_t operand, const Shape& shape) {
  if (check.shape(operand) != shape) {
    fail(error(codes::shape_mismatch, check.name, " needs ", operand_name(check, operand),
               " to have the shape ", shape, ", but it has ", check.shape(operand))
             .in_field("parents")
             .expecting(shape, check.shape(operand)));
  }
}

void require_integer_operand(const Check& check, std::size_t operand) {
  if (!check.element(operand).is_integer()) {
    fail(error(codes::type_mismatch, check.name, " needs ", operand_name(check, operand),
               " to hold integers, but it is ", check.element(operand))
             .in_field("parents")
             .expecting("an integer type", check.element(operand)));
  }
}

void require_result_type(const Check& check, const ElementType& type) {
  if (check.node.type.element != type) {
    fail(error(codes::type_mismatch, check.name, " gives ", type, ", but ", check.node.type.element,
               " is declared")
             .in_field("dtype")
             .expecting(type, check.node.type.element));
  }
}

void require_same_family(const Check& check, const ElementType& operand, const ElementType& other) {
  if (operand.is_float() != other.is_float() || operand.is_bool() != other.is_bool()) {
    fail(error(codes::type_mismatch, check.name, " cannot mix ", operand, " with ", other)
             .in_field("parents")
             .expecting(other, operand)
             .with_fix(text("insert a cast to ", other)));
  }
}

void require_result_index(const Check& check, std::size_t count) {
  if (result_index(check.node) >= count) {
    fail(error(codes::invalid_attribute, check.name, " has ",
               counted(static_cast<Index>(count), "result"), ", so there is no result ",
               check.node.integer("result"))
             .in_field("result")
             .expecting(text("an index below ", count), check.node.integer("result")));
  }
}

void same_types(const Check& check) {
  for (std::size_t i = 0; i < check.operands.size(); ++i) {
    require_operand_type(check, i, check.node.type.element);
  }
}

void any_types(const Check& /*check*/) {}

std::string operand_name(const Check& check, std::size_t operand) {
  constexpr std::array ordinals{"first", "second", "third", "fourth"};
  if (check.operands.size() == 1) {
    return "the operand";
  }
  return operand < ordinals.size() ? text("the ", ordinals[operand], " operand")
                                   : text("operand ", operand + 1);
}

}  // namespace ulpscope::ops
