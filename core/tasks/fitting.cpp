#include "tasks/fitting.hpp"

#include <algorithm>
#include <span>

namespace ulpscope {
namespace {

using Extents = std::span<const Extent>;

bool fits(const Shape& shape, Extents extents) {
  return std::ranges::equal(shape, extents, [](Index size, const Extent& extent) {
    return extent.is_open() || size == extent.size;
  });
}

std::optional<Shape> fixed_shape(Extents extents) {
  Indices sizes;
  for (const Extent& extent : extents) {
    if (extent.is_open()) {
      return std::nullopt;
    }
    sizes.push_back(extent.size);
  }
  return Shape{std::move(sizes)};
}

bool may_be_batch_axis(Extents extents) {
  return !extents.empty() && (extents[0].is_open() || extents[0].size == 1);
}

/// One row, one column, or rows as long as the last axis. Other rows would scramble the elements.
bool is_laid_out_as(const Shape& table, const Shape& shape) {
  return table.element_count() == shape.element_count() &&
         (table[0] == 1 || table[1] == 1 || table[1] == shape.back());
}

/// The shape for which rows and columns stand: one tensor, or a sample to a row.
Shape shape_of_table(const Shape& table, Extents extents) {
  const auto whole = fixed_shape(extents);
  if (whole && is_laid_out_as(table, *whole)) {
    return *whole;
  }
  if (!whole && extents.size() == 1 && (table[0] == 1 || table[1] == 1)) {
    return {table.element_count()};
  }
  if (const auto rest = may_be_batch_axis(extents) ? fixed_shape(extents.subspan(1)) : whole) {
    if (table[1] == rest->element_count()) {
      return Shape{table[0]} + *rest;
    }
    if (is_laid_out_as(table, *rest)) {
      return Shape{1} + *rest;
    }
  }
  return table;
}

}  // namespace

std::optional<Fit> fit_shape(const NamedTensor& given, const Parameter& parameter) {
  if (!parameter.extents) {
    return Fit{given.shape()};
  }
  const Extents extents = *parameter.extents;
  const Shape shape = given.form == NamedTensor::Form::table
                          ? shape_of_table(given.shape(), extents)
                          : given.shape();
  if (fits(shape, extents)) {
    return Fit{shape};
  }
  if (shape.rank() > 0 && shape[0] > 0) {
    if (fits(shape.with(0, 1), extents)) {
      return Fit{shape.with(0, 1), shape[0], Batching::leading_extent};
    }
    if (fits(shape.from(1), extents)) {
      return Fit{shape.from(1), shape[0], Batching::extra_axis};
    }
  }
  // One sample is often saved without its batch axis.
  if (given.form != NamedTensor::Form::words && fits(Shape{1} + shape, extents)) {
    return Fit{Shape{1} + shape};
  }
  return std::nullopt;
}

}  // namespace ulpscope
