#include "tasks/binding.hpp"

#include <algorithm>
#include <ranges>

#include "engine/node_rules.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "tasks/fitting.hpp"
#include "tasks/labels.hpp"
#include "tasks/matching.hpp"
#include "tasks/open_sizes.hpp"
#include "tensor/views.hpp"

namespace ulpscope {
namespace {

bool is_present(const std::optional<Offer>& offer) { return offer.has_value(); }

/// Such mismatches are as common as they are easy to mend.
std::string likely_fix(const Shape& given, const std::vector<Extent>& wanted) {
  Indices sizes = mapped(wanted, &Extent::size);
  if (!wanted.empty() && given.rank() > 0 && (wanted[0].is_open() || sizes[0] == 1)) {
    sizes[0] = given[0];
  }
  if (std::ranges::is_permutation(given, sizes)) {
    return "the dimensions agree in another order: transpose the tensor";
  }
  return given.element_count() == Shape{sizes}.element_count()
             ? text("the sizes agree: reshape the tensor to ", sizes)
             : "";
}

class Binder {
 public:
  Binder(const Source& source, const InputRequest& request, std::size_t proposal)
      : model_{source.model()},
        request_{request},
        proposal_{proposal},
        parameters_{source.parameters()},
        symbols_{symbols_of(parameters_)} {
    binding_.values.resize(parameters_.size());
    report().inputs.resize(parameters_.size());
  }

  Outcome<Binding> run(LabelUse labels) && {
    check_requested_extents();
    Matching matching;
    if (auto fault = fault_of([&] { matching = match(); })) {
      return refusal(std::move(*fault));
    }
    report().notes = std::move(matching.notes);
    report().unused_tensors = std::move(matching.unused);
    adopt_format(matching);
    for_each_input([&](std::size_t input) {
      if (matching.offers[input]) {
        bind_given(input, *matching.offers[input]);
      }
    });
    if (errors_.empty()) {
      settle_extents();
      for_each_input([&](std::size_t input) {
        if (!matching.offers[input]) {
          bind_missing(input);
        }
      });
    }
    if (!errors_.empty()) {
      errors_.append_range(report().notes);
      return std::unexpected{std::move(errors_)};
    }
    if (matching.labels && labels == LabelUse::read) {
      if (auto fault = fault_of([&] { binding_.labels = read_labels(*matching.labels); })) {
        return refusal(std::move(*fault));
      }
    }
    if (matching.padding) {
      Flags flags = Flags::none;
      const auto read = [&] {
        binding_.padding = in_type(matching.padding->tensor, ElementType::boolean(), flags);
      };
      if (auto fault = fault_of(read)) {
        return refusal(std::move(*fault));
      }
    }
    return std::move(binding_);
  }

 private:
  InputReport& report() { return binding_.report; }

  [[nodiscard]] const Origin& origin_of(std::size_t input) const {
    return (*model_.origins)[parameters_[input].origin];
  }

  template <class Work>
  void for_each_input(Work work) {
    for (std::size_t input = 0; input < parameters_.size(); ++input) {
      if (auto fault = fault_of([&] { work(input); })) {
        errors_.push_back(std::move(*fault).at(origin_of(input)));
      }
    }
  }

  void check_requested_extents() const {
    for (const std::string& symbol : request_.extents | std::views::keys) {
      if (!std::ranges::contains(symbols_, symbol)) {
        throw ArgumentError{text("the model has no dynamic dimension called ", in_quotes(symbol),
                                 "; it has ", symbols_.empty() ? "none" : listed(symbols_, "and"))};
      }
    }
  }

  Matching match() {
    Matching matching = match_inputs(model_, parameters_, request_.given);
    const bool is_any_given = std::ranges::any_of(matching.offers, is_present);
    if (!is_any_given && request_.recipes.empty() && model_.arguments) {
      source_of_offers_ = InputSource::stored;
      matching.offers.clear();
      for (const Tensor& argument : *model_.arguments) {
        matching.offers.emplace_back(Offer{{"", argument, NamedTensor::Form::words}});
      }
    }
    return matching;
  }

  void adopt_format(const Matching& matching) {
    const auto first = std::ranges::find_if(matching.offers, is_present);
    if (model_.takes_format_of_arguments && first != matching.offers.end() &&
        (*first)->tensor.own_type().is_float()) {
      for (Parameter& parameter : parameters_) {
        parameter.element = (*first)->tensor.own_type();
      }
    }
  }

  void bind_given(std::size_t input, const Offer& offer) {
    const Parameter& parameter = parameters_[input];
    const auto fit = fit_shape(offer.tensor, parameter);
    if (!fit) {
      const Shape& shape = offer.tensor.shape();
      fail(error(codes::argument_mismatch, "this input has the shape ", *parameter.extents,
                 ", but ", offer.description(), " has ", shape)
               .expecting(*parameter.extents, shape)
               .with_fix(likely_fix(shape, *parameter.extents)));
    }
    count_samples(*fit, offer);
    learn_extents(input, fit->sample);
    const Tensor all = reshape(converted(input, offer), Shape{fit->count} + fit->sample);
    for (Index sample = 0; sample < fit->count; ++sample) {
      binding_.values[input].push_back(reshape(slice(all, 0, sample, 1), fit->sample));
    }
    report().inputs[input] = {origin_of(input).name,
                              {parameter.element, fit->sample},
                              source_of_offers_,
                              offer.path.empty() ? "" : offer.description(),
                              offer.path};
  }

  Tensor converted(std::size_t input, const Offer& offer) {
    const ElementType& element = parameters_[input].element;
    Flags flags = Flags::none;
    std::optional<Tensor> tensor;
    if (auto fault = fault_of([&] { tensor = in_type(offer.tensor, element, flags); })) {
      fault->message = text(offer.description(), " cannot be this input: ", fault->message);
      fail(std::move(*fault));
    }
    if (offer.tensor.form == NamedTensor::Form::untyped_words) {
      report().notes.push_back(note(codes::input_reading, "NumPy did not record the type of ",
                                    offer.description(), ", so its bytes are read as ", element)
                                   .at(origin_of(input)));
    }
    if (has(flags, Flags::overflow)) {
      report().notes.push_back(warning(codes::input_reading, offer.description(),
                                       " has values that overflow this input's type, ", element)
                                   .at(origin_of(input)));
    }
    return std::move(*tensor);
  }

  void count_samples(const Fit& fit, const Offer& offer) {
    if (fit.count > max_samples) {
      fail(error(codes::limit_exceeded, offer.description(), " holds ", fit.count,
                 " samples, and the limit is ", max_samples));
    }
    if (fit.batching == Batching::none) {
      return;
    }
    if (report().batching == Batching::none) {
      report().batching = fit.batching;
      report().sample_count = fit.count;
    } else if (fit.count != report().sample_count) {
      fail(error(codes::argument_mismatch, offer.description(), " holds ",
                 counted(fit.count, "sample"), ", but an earlier input has ", report().sample_count)
               .expecting(report().sample_count, fit.count));
    }
  }

  /// Exporters reuse names carelessly and runtimes allow it, so a conflict is only a warning.
  void learn_extents(std::size_t input, const Shape& shape) {
    const auto& extents = parameters_[input].extents;
    for (Index axis = 0; extents && axis < shape.rank(); ++axis) {
      const std::string& symbol = (*extents)[axis].symbol;
      if (symbol.empty()) {
        continue;
      }
      const bool is_new = !sizes_.contains(symbol);
      const auto requested = request_.extents.find(symbol);
      const Index size = sizes_.try_emplace(symbol, shape[axis]).first->second;
      const Index other = is_new && requested != request_.extents.end() ? requested->second : size;
      if (other != shape[axis]) {
        report().notes.push_back(warning(codes::assumed_extent, symbol, " is ", shape[axis],
                                         " in the tensor given, and not ", other,
                                         is_new ? " as asked" : " as on an earlier axis")
                                     .at(origin_of(input)));
      }
    }
  }

  void settle_extents() {
    sizes_.insert_range(request_.extents);
    const std::vector<Sizes> proposals = propose_sizes(model_, parameters_, sizes_);
    binding_.proposal_count = request_.other_extents ? 1 : proposals.size();
    std::vector<std::string> settings;
    for (const std::string& symbol : symbols_) {
      if (!sizes_.contains(symbol)) {
        sizes_[symbol] = request_.other_extents.value_or(proposals[proposal_].at(symbol));
        report().assumed_extents.push_back(symbol);
        settings.push_back(text(symbol, " as ", sizes_[symbol]));
      }
      report().extents.emplace_back(symbol, sizes_[symbol]);
    }
    if (!settings.empty()) {
      constexpr std::size_t most_listed = 8;
      report().notes.push_back(note(codes::assumed_extent,
                                    "no input settles every dimension, so this takes ",
                                    listed(settings, "and", most_listed))
                                   .with_fix("give inputs, or set the dimensions"));
    }
  }

  void bind_missing(std::size_t input) {
    const Parameter& parameter = parameters_[input];
    if (!parameter.extents) {
      fail(
          error(codes::awaits_inputs, "the model gives this input no shape, so it cannot be random")
              .with_fix("give a tensor for it"));
    }
    Indices sizes = mapped(*parameter.extents, [&](const Extent& extent) {
      return extent.is_open() ? sizes_[extent.symbol] : extent.size;
    });
    const TensorType type{parameter.element, Shape{std::move(sizes)}};
    check_shape_limits(type.shape);
    report().inputs[input] = {origin_of(input).name, type, InputSource::random};
  }

  const Model& model_;
  const InputRequest& request_;
  std::size_t proposal_;
  std::vector<Parameter> parameters_;
  std::vector<std::string> symbols_;
  Sizes sizes_;
  InputSource source_of_offers_ = InputSource::given;
  Binding binding_;
  Diagnostics errors_;
};

}  // namespace

Outcome<Binding> bind_inputs(const Source& source, const InputRequest& request, LabelUse labels,
                             std::size_t proposal) {
  return Binder{source, request, proposal}.run(labels);
}

}  // namespace ulpscope
