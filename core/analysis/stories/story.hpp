#pragma once

// The usual ways in which a format ruins a result. Each is told only where the values show it.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/inquiry.hpp"
#include "analysis/lost_margins.hpp"

namespace ulpscope {

struct Story {
  enum class Kind : std::uint8_t {
    /// `count` of `total` indices or comparisons come out otherwise.
    choices,
    /// Over `count` iterations, a node's error grows `ratio` times.
    build_up,
    /// A sum rounds at each of `count` terms, and makes `ratio` times the error of one rounding.
    long_sum,
    /// A phase of up to `magnitude` goes into a sine, which multiplies its error by `ratio`.
    phase,
    /// Numbers near `magnitude` are subtracted, and are `ratio` times their difference.
    cancellation,
    /// `count` of `total` channels reach `magnitude`, `ratio` times the others, and set the scale.
    outlier,
    /// A constant rounds to `magnitude`, from which it was meant to keep a value away.
    margin,
    /// Values of up to `magnitude` are squared.
    squares,
    /// A number that masks scores overflows, or its sum with them does.
    mask,
    /// Scores reach `magnitude` before a softmax.
    scores,
    /// An exponential, or a sum of them, reaches `magnitude`.
    exponential,
    /// A sum or a product reaches `magnitude`, `ratio` times the format's largest.
    activations,
  };
  static constexpr auto kind_names = std::to_array<std::string_view>(
      {"choices", "build-up", "long-sum", "phase", "cancellation", "outlier", "margin", "squares",
       "mask", "scores", "exponential", "activations"});

  Kind kind;
  /// Where it happens, which may be well after the node to blame.
  OriginId origin;
  std::string message;
  /// What to change in the model's own code.
  std::string remedy;
  std::optional<Index> count;
  std::optional<Index> total;
  std::optional<double> magnitude;
  std::optional<double> ratio;
  /// Of the largest outlier.
  std::optional<Index> axis;
  std::optional<Index> channel;
};

// `suspect` is the node blamed. Where there is none, any node may have the story.

std::optional<Story> find_flipped_choices(Inquiry& inquiry, std::optional<OriginId> suspect);
std::optional<Story> find_large_phase(Inquiry& inquiry, std::optional<OriginId> suspect);
std::optional<Story> find_cancellation(Inquiry& inquiry, std::optional<OriginId> suspect);
/// Shortly before the node at which a NaN or an infinity is born.
std::optional<Story> find_cancellation_before(Inquiry& inquiry, OriginId birthplace);

std::optional<Story> find_build_up(Inquiry& inquiry, std::optional<OriginId> suspect);
std::optional<Story> find_long_sum(Inquiry& inquiry, OriginId suspect);

std::optional<Story> find_outlier(Inquiry& inquiry, OriginId suspect);

/// Of a node whose overflow, or whose underflow, is the cause.
std::optional<Story> find_overflow_story(Inquiry& inquiry, OriginId suspect);
std::optional<Story> find_lost_epsilon(const Inquiry& inquiry, OriginId suspect);
Story story_of(const LostMargin& margin);

}  // namespace ulpscope
