#include "analysis/verdict/parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/distance.hpp"
#include "analysis/doubles.hpp"
#include "analysis/verdict/median.hpp"

namespace ulpscope {
namespace {

/// With fewer values, a part's size and its error are both much a matter of chance.
constexpr Index fewest_values = 8;
constexpr Index most_thin_channels = 16;
/// The worst of many sound channels, or of many short parts, is about this far above the whole.
constexpr double scatter = 3;

/// Below this share of a typical part lies what is left of an exact cancellation. A channel can
/// cancel through its weights, which have only float32's digits.
constexpr double least_sample = 1e-12;
constexpr double least_channel = 1e-6;
/// Among many channels, one this far below the rest is a feature that training has switched off.
/// Among few, it may be another quantity, such as a rate beside a price.
constexpr double least_of_many_channels = 1e-4;
/// Nobody minds the relative error of a probability below this share of the greatest.
constexpr double least_probability = 0.01;

/// A few values can all be near zero by chance, and their errors are then no smaller. Many cannot.
double share_by_chance(Index count) {
  constexpr std::array shares{1.0, 1.0, 0.3, 0.1};
  return count < std::ssize(shares) ? shares[count] : 0;
}

}  // namespace

class Parts::Cursor {
 public:
  explicit Cursor(const Parts& parts) : parts_{parts} {}

  Index next() {
    if (within_++ == parts_.stride_) {
      within_ = 1;
      part_ = part_ + 1 < parts_.extent_ ? part_ + 1 : 0;
    }
    return part_;
  }

 private:
  const Parts& parts_;
  Index part_ = 0;
  Index within_ = 0;
};

Parts Parts::samples(std::span<const Tensor> reference, Index batch, bool are_probabilities) {
  Parts parts{Damage::Kind::sample, 0, batch, reference[0].element_count() / batch};
  // A sample of probabilities rests on its few greatest, however many it has.
  parts.allowance_ = parts.stride_ < fewest_values || are_probabilities ? scatter : 1;
  parts.find_scales(reference, are_probabilities);
  return parts;
}

std::optional<Parts> Parts::channels(std::span<const Tensor> reference, Index axis,
                                     bool are_probabilities) {
  const Shape& shape = reference[0].shape();
  const bool is_thin = std::ssize(reference) * shape.element_count() < fewest_values * shape[axis];
  if (shape[axis] == 1 || (is_thin && shape[axis] > most_thin_channels)) {
    return std::nullopt;
  }
  Parts parts{Damage::Kind::channel, axis, shape[axis], shape.from(axis + 1).element_count()};
  parts.allowance_ = is_thin ? scatter * scatter : scatter;
  parts.find_scales(reference, are_probabilities);
  return parts;
}

Index Parts::first_part(std::size_t run) const {
  return kind_ == Damage::Kind::sample ? static_cast<Index>(run) * extent_ : 0;
}

void Parts::find_scales(std::span<const Tensor> reference, bool are_probabilities) {
  const Index count = first_part(reference.size() - 1) + extent_;
  std::vector<Norm> norms(count);
  Indices nonzero(count);
  double greatest = 0;
  for (std::size_t run = 0; run < reference.size(); ++run) {
    const Index first = first_part(run);
    Cursor cursor{*this};
    const auto add = [&](double value) {
      const Index part = first + cursor.next();
      if (value != 0 && std::isfinite(value)) {
        norms[part].add(value);
        ++nonzero[part];
        greatest = std::max(greatest, value);
      }
    };
    for_each_double(add, as_doubles(reference[run]));
  }

  const Index length = std::ssize(reference) * reference[0].element_count() / count;
  for (const Norm& norm : norms) {
    scales_.push_back(norm.value() / std::sqrt(static_cast<double>(length)));
  }
  std::vector<double> sizes = scales_;
  std::erase(sizes, 0);
  const double typical = sizes.empty() ? 1 : median(std::move(sizes));
  const double of_channel = count > most_thin_channels ? least_of_many_channels : least_channel;
  const double least = typical * (kind_ == Damage::Kind::sample ? least_sample : of_channel);
  for (Index part = 0; part < count; ++part) {
    const double floor = scales_[part] < least ? typical : typical * share_by_chance(nonzero[part]);
    scales_[part] =
        std::max({scales_[part], floor, are_probabilities ? least_probability * greatest : 0});
  }
}

std::vector<Damage> Parts::measure(std::span<const Tensor> outputs,
                                   std::span<const Tensor> reference, std::size_t first,
                                   double limit) const {
  const Index begin = first_part(first);
  const Index count = first_part(outputs.size() - 1) + extent_;
  std::vector<double> squares(count);
  for (std::size_t run = 0; run < outputs.size(); ++run) {
    const Index offset = first_part(run);
    Cursor cursor{*this};
    const auto add = [&](double /*value*/, double /*wanted*/, double gap) {
      const Index part = offset + cursor.next();
      const double error = std::isfinite(gap) ? gap / scales_[begin + part] : 0;
      squares[part] += error * error;
    };
    for_each_difference(outputs[run], reference[first + run], add);
  }
  const Index length = std::ssize(outputs) * outputs[0].element_count() / count;
  std::vector<Damage> damages;
  for (Index part = 0; part < count; ++part) {
    damages.push_back({.kind = kind_,
                       .axis = axis_,
                       .index = begin + part,
                       .error = std::sqrt(squares[part] / static_cast<double>(length)),
                       .limit = allowance_ * limit});
  }
  return damages;
}

}  // namespace ulpscope
