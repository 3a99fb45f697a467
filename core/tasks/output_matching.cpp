#include "tasks/output_matching.hpp"

#include <algorithm>
#include <ranges>

#include "support/lists.hpp"
#include "tasks/argument_order.hpp"
#include "tasks/table_columns.hpp"

namespace ulpscope {
namespace {

/// The outputs' shapes, as far as the model tells them, decide which columns of a table are theirs.
std::vector<Parameter> outputs_as_parameters(const Model& model) {
  return mapped(model.outputs, [&](OriginId output) {
    return Parameter{output, formats::float64,
                     (*model.origins)[output].shape.transform(fixed_extents)};
  });
}

class OutputMatcher {
 public:
  explicit OutputMatcher(const Model& model)
      : outputs_{InputNames::of_outputs(model)},
        parameters_{outputs_as_parameters(model)},
        matched_(model.outputs.size()) {}

  void add(const GivenInput& given) {
    Offers offers = read(given);
    const auto owner = outputs_.find(given.name);
    if (owner && offers.list.size() == 1) {
      assign(*owner, std::move(offers.list[0]));
      return;
    }
    const auto places = outputs_.find_each(mapped(offers.list, &Offer::name));
    const bool names_match = std::ranges::any_of(places, [](auto place) { return !!place; });
    std::vector<Offer> unmatched;
    for (auto&& [offer, place] : std::views::zip(offers.list, places)) {
      // Where a file names some outputs, its other names are for something else.
      const bool is_other = names_match && !offer.tensor.name.empty() && !place_of(offer);
      if (place) {
        assign(*place, std::move(offer));
      } else if (!offer.fault && !is_other) {
        unmatched.push_back(std::move(offer));
      }
    }
    if (!sort_by_number(unmatched) && !offers.keeps_order && unmatched.size() > 1) {
      out_of_order_ = unmatched[0].description();
    }
    in_order_.append_range(unmatched | std::views::as_rvalue);
  }

  std::vector<Offer> finish() && {
    std::vector<std::size_t> unnamed;
    for (std::size_t output = 0; output < matched_.size(); ++output) {
      // A model may return one value twice, under one name.
      matched_[output] = matched_[outputs_.find_exactly(outputs_.all()[output]).value_or(output)];
      if (!matched_[output]) {
        unnamed.push_back(output);
      }
    }
    if (!unnamed.empty()) {
      assign_by_order(unnamed);
    }
    return mapped(matched_, [](std::optional<Offer>& offer) { return std::move(offer).value(); });
  }

 private:
  [[nodiscard]] Offers read(const GivenInput& given) const {
    if (const Tensor* const tensor = std::get_if<Tensor>(&given.content)) {
      return {{{{given.name, *tensor, NamedTensor::Form::words}}}};
    }
    if (const auto* const group = std::get_if<TensorGroup>(&given.content)) {
      return offers_in(*group);
    }
    const auto& file = std::get<File>(given.content);
    const auto asked = outputs_.find(given.name);
    const auto owner = asked ? asked : outputs_.find(name_of_file(file.path));
    return offers_in(file, TableColumns{outputs_, parameters_, owner, asked.has_value()});
  }

  void assign(std::size_t output, Offer offer) {
    if (offer.fault) {
      fail(std::move(*offer.fault));
    }
    if (const auto& earlier = matched_[output]) {
      fail(error(codes::observed_mismatch, "the output ", in_quotes(outputs_.all()[output]),
                 " is given twice: as ", earlier->description(), " and as ", offer.description()));
    }
    matched_[output] = std::move(offer);
  }

  void assign_by_order(const std::vector<std::size_t>& unnamed) {
    if (in_order_.size() > unnamed.size()) {
      std::erase_if(in_order_, [](const Offer& offer) { return names_labels(offer.tensor.name); });
    }
    const std::string fix = "name each tensor after its output: " + outputs_.listing();
    if (in_order_.size() != unnamed.size()) {
      const Index count = std::ssize(matched_) - std::ssize(unnamed) + std::ssize(in_order_);
      fail(error(codes::observed_mismatch, "the model has ",
                 counted(std::ssize(matched_), "output"), ", but ", count,
                 count == 1 ? " was" : " were", " observed")
               .expecting(outputs_.listing(), counted(count, "tensor"))
               .with_fix(fix));
    }
    if (out_of_order_ && unnamed.size() > 1) {
      fail(error(codes::observed_mismatch, "no output has the name of ", *out_of_order_,
                 ", and such a file does not keep its tensors in order")
               .with_fix(fix));
    }
    std::vector<std::size_t> by_order;
    for (auto&& [output, offer] : std::views::zip(unnamed, in_order_)) {
      if (!place_of(offer)) {
        by_order.push_back(output);
      }
      assign(output, std::move(offer));
    }
    check_argument_order(outputs_, matched_, by_order);
  }

  InputNames outputs_;
  std::vector<Parameter> parameters_;
  std::vector<std::optional<Offer>> matched_;
  std::vector<Offer> in_order_;
  /// One of `in_order_` whose place there says nothing.
  std::optional<std::string> out_of_order_;
};

}  // namespace

std::vector<Offer> match_outputs(const Model& model, const std::vector<GivenInput>& given) {
  OutputMatcher matcher{model};
  for (const GivenInput& item : given) {
    matcher.add(item);
  }
  return std::move(matcher).finish();
}

}  // namespace ulpscope
