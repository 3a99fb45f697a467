#include "tasks/matching.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "codecs/files.hpp"
#include "codecs/limits.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"
#include "support/whole_number.hpp"
#include "tasks/argument_order.hpp"
#include "tasks/input_names.hpp"
#include "tasks/padding.hpp"
#include "tasks/table_columns.hpp"

namespace ulpscope {
namespace {

class Matcher {
 public:
  Matcher(const Model& model, std::span<const Parameter> parameters)
      : model_{model}, parameters_{parameters} {
    matching_.offers.resize(model.inputs.size());
  }

  void add(const GivenInput& given) {
    Offers offers = read(given);
    const auto marks = std::ranges::find(offers.list, padding_name, &Offer::name);
    if (marks != offers.list.end() && !marks->fault) {
      matching_.padding = std::move(*marks);
      offers.list.erase(marks);
    }
    if (!given.name.empty()) {
      add_under_name(std::move(offers.list), given.name);
      return;
    }
    const auto places = inputs_.find_each(mapped(offers.list, &Offer::name));
    std::vector<Offer> all = std::exchange(offers.list, {});
    bool names_match = false;
    for (auto&& [offer, input] : std::views::zip(all, places)) {
      const std::string name = offer.name();
      if (input) {
        assign(*input, std::move(offer));
        names_match = true;
      } else if (names_labels(name)) {
        assign_labels(std::move(offer), false);
      } else if (!supplied_weights_.contains(name)) {
        offers.list.push_back(std::move(offer));
      }
    }
    set_aside(std::move(offers), names_match);
  }

  Matching finish() && {
    std::vector<std::size_t> by_order;
    std::size_t next = 0;
    for (Offer& offer : in_order_) {
      while (next < matching_.offers.size() && matching_.offers[next]) {
        ++next;
      }
      if (next == matching_.offers.size()) {
        refuse_surplus(offer);
      }
      // With one input there is nothing to mix up.
      if (!offer.tensor.name.empty() && !place_of(offer) && model_.inputs.size() > 1) {
        matching_.notes.push_back(warning(codes::input_reading, "no input has the name of ",
                                          offer.description(), ", so it is matched by order")
                                      .at(origin_of(next)));
      }
      if (!place_of(offer)) {
        by_order.push_back(next);
      }
      assign(next, std::move(offer));
    }
    if (perhaps_meant_ && !std::ranges::all_of(matching_.offers, is_given)) {
      fail(std::move(*perhaps_meant_));
    }
    check_argument_order(inputs_, matching_.offers, by_order);
    return std::move(matching_);
  }

 private:
  static bool is_given(const std::optional<Offer>& offer) { return offer.has_value(); }

  [[nodiscard]] const Origin& origin_of(std::size_t input) const {
    return (*model_.origins)[model_.inputs[input]];
  }

  Offers read(const GivenInput& given) {
    if (const Tensor* const tensor = std::get_if<Tensor>(&given.content)) {
      return {{{{.content = *tensor, .form = NamedTensor::Form::words}}}};
    }
    if (const auto* const group = std::get_if<TensorGroup>(&given.content)) {
      return offers_in(*group);
    }
    const auto& file = std::get<File>(given.content);
    const bool is_named = !given.name.empty();
    const auto owner = inputs_.find(is_named ? given.name : name_of_file(file.path));
    Offers offers = offers_in(file, TableColumns{inputs_, parameters_, owner, is_named});
    if (offers.list.empty() && !model_.inputs.empty()) {
      matching_.notes.push_back(warning(codes::ignored_input, file.path, " holds no tensors"));
      matching_.unused.push_back(file.path);
    }
    matching_.notes.append_range(offers.notes);
    return offers;
  }

  /// Of several tensors, the one of that name is meant, or else the only one that can be.
  void add_under_name(std::vector<Offer> offers, const std::string& name) {
    const bool is_labels = names_labels(name) && !inputs_.find(name);
    const auto input = is_labels ? std::nullopt : std::optional{inputs_.at(name)};
    const auto holds_labels = [](const Offer& offer) { return names_labels(offer.tensor.name); };
    const auto may_be_meant = [&](const Offer& offer) {
      return offers.size() == 1 || (!offer.fault && !holds_labels(offer));
    };
    auto meant = std::ranges::find(offers, name, [](const Offer& o) { return o.tensor.name; });
    if (meant == offers.end()) {
      meant = std::ranges::find_if(offers, [&](const Offer& offer) {
        return is_labels ? holds_labels(offer) : inputs_.find(offer.tensor.name) == input;
      });
    }
    if (meant == offers.end() && std::ranges::count_if(offers, may_be_meant) == 1) {
      meant = std::ranges::find_if(offers, may_be_meant);
    }
    if (meant == offers.end()) {
      fail(error(codes::argument_count, "the file for ", name,
                 " must hold one tensor, or one of that name, but holds ", offers.size()));
    }
    Offer chosen = std::move(*meant);
    offers.erase(meant);
    chosen.is_named_by_file = false;
    if (is_labels) {
      assign_labels(std::move(chosen), true);
      return;
    }
    assign(*input, std::move(chosen));
    if (const auto labels = std::ranges::find_if(offers, holds_labels); labels != offers.end()) {
      assign_labels(std::move(*labels), false);
    }
  }

  /// Where a file names some inputs, a name that is left over is a surplus or a slip. To match it
  /// by order would feed, say, token types to an attention mask.
  void set_aside(Offers offers, bool names_match) {
    std::ranges::stable_sort(offers.list, {}, place_of);
    // Numbers with a gap, such as arr_0 and arr_2, say which arguments are left out.
    const auto numbered = std::ranges::count_if(offers.list, [](auto& o) { return !!place_of(o); });
    const bool has_gap =
        numbered > 0 && std::cmp_greater_equal(*place_of(offers.list.back()), numbered);
    const auto is_output = [&](const Offer& offer) { return outputs_.contains(offer.tensor.name); };
    // Outputs alone may be those of an earlier model in a chain.
    const bool has_only_outputs = std::ranges::all_of(offers.list, is_output);
    std::vector<Offer> unmatched;
    for (Offer& offer : offers.list) {
      const auto place = place_of(offer);
      if (place && (has_gap || offer.fault) && *place < model_.inputs.size()) {
        assign(*place, std::move(offer));
      } else if (offer.fault) {
        perhaps_meant_ = names_match || perhaps_meant_ ? perhaps_meant_ : offer.fault;
        ignore(offer, "it holds no numbers that can be read", "");
      } else if (is_output(offer) && !has_only_outputs) {
        ignore(offer, "it has the name of an output", "");
      } else if (place || offer.tensor.name.empty() || !names_match) {
        unmatched.push_back(std::move(offer));
      } else {
        // The search goes through every input, so only the first few names get one.
        const auto nearest = matching_.notes.size() < max_errors
                                 ? nearest_spelling(offer.tensor.name, inputs_.all())
                                 : std::nullopt;
        ignore(offer, "no input has that name", nearest ? "rename it to " + *nearest : "");
      }
    }
    if (!sort_by_number(unmatched) && !offers.keeps_order && unmatched.size() > 1) {
      fail(error(codes::argument_mismatch, "no input has the name of ", unmatched[0].description(),
                 ", and such a file does not keep its tensors in order")
               .with_fix(text("name each tensor after its input: ", inputs_.listing())));
    }
    in_order_.append_range(unmatched | std::views::as_rvalue);
  }

  void ignore(const Offer& offer, std::string_view reason, std::string fix) {
    matching_.notes.push_back(
        warning(codes::ignored_input, offer.description(), " is ignored, since ", reason)
            .with_fix(std::move(fix)));
    matching_.unused.push_back(offer.description());
  }

  void assign(std::size_t input, Offer offer) {
    if (offer.fault) {
      fail(std::move(*offer.fault));
    }
    if (const auto& earlier = matching_.offers[input]) {
      fail(error(codes::argument_count, "this input is given twice: as ", earlier->description(),
                 " and as ", offer.description())
               .at(origin_of(input)));
    }
    matching_.offers[input] = std::move(offer);
  }

  /// Labels that were asked for go before those that a file of inputs happens to hold. Two sets
  /// with an equal claim stop only the tasks that read labels.
  void assign_labels(Offer offer, bool is_asked_for) {
    std::optional<Offer>& labels = matching_.labels;
    if (labels && labels->description() != offer.description()) {
      const std::string both = text(labels->description(), " and as ", offer.description());
      if (is_asked_for == has_asked_for_labels_) {
        offer.fault = error(codes::argument_count, "the labels are given twice: as ", both)
                          .with_fix("give only one of them");
      } else {
        matching_.notes.push_back(note(codes::ignored_input, "the labels are given as ", both,
                                       ", and those that were asked for are used"));
      }
    }
    if (is_asked_for || !has_asked_for_labels_) {
      labels = std::move(offer);
    }
    has_asked_for_labels_ |= is_asked_for;
  }

  [[noreturn]] void refuse_surplus(const Offer& offer) const {
    const Index wanted = std::ssize(model_.inputs);
    const Index got = wanted + (&in_order_.back() - &offer) + 1;
    fail(error(codes::argument_count, "the model takes ", counted(wanted, "argument"), ", but got ",
               got, ": no input is left for ", offer.description())
             .expecting(wanted, got)
             .with_fix(wanted > 0 ? "name each tensor after its input: " + inputs_.listing() : ""));
  }

  const Model& model_;
  std::span<const Parameter> parameters_;
  InputNames inputs_{model_};
  std::set<std::string> outputs_{std::from_range, output_names(model_)};
  std::set<std::string> supplied_weights_{std::from_range, model_.supplied_weights};
  Matching matching_;
  std::vector<Offer> in_order_;
  /// Why a tensor could not be read that, by its order, may be for an input.
  std::optional<Diagnostic> perhaps_meant_;
  bool has_asked_for_labels_ = false;
};

}  // namespace

std::optional<std::size_t> place_of(const Offer& offer) {
  constexpr std::string_view prefix = "arr_";
  const std::string_view name = offer.tensor.name;
  return name.starts_with(prefix) ? whole_number<std::size_t>(name.substr(prefix.size()))
                                  : std::nullopt;
}

std::string name_of_file(std::string_view path) {
  const std::string_view name = base_name(path);
  const std::string_view stem = name.substr(0, name.rfind('.'));
  return stem.find_first_not_of("0123456789") == stem.npos ? "" : text(stem);
}

Offers offers_in(const File& file, const ColumnNamer& name_columns) {
  Outcome<TensorFile> contents = read_tensors(file, name_columns);
  if (!contents) {
    fail(contents.error()[0]);
  }
  const bool is_alone = std::ranges::count(contents->tensors, "", &NamedTensor::name) == 1;
  Offers offers{.keeps_order = contents->keeps_order, .notes = std::move(contents->notes)};
  for (NamedTensor& tensor : contents->tensors) {
    const bool is_named_by_file = is_alone && tensor.name.empty();
    offers.list.push_back({std::move(tensor), file.path, std::nullopt, is_named_by_file});
  }
  for (auto& [name, reason] : contents->unreadable) {
    offers.list.push_back({{name, Decimals{}}, file.path, std::move(reason)});
  }
  return offers;
}

Offers offers_in(const TensorGroup& group) {
  const auto offer = [&](const NamedTensor& tensor) { return Offer{tensor, group.path}; };
  return {.list = mapped(group.tensors, offer), .keeps_order = false};
}

std::string Offer::name() const { return is_named_by_file ? name_of_file(path) : tensor.name; }

std::string Offer::description() const {
  if (path.empty()) {
    return "the tensor given";
  }
  return tensor.name.empty() ? path : text(in_quotes(tensor.name), " in ", path);
}

Matching match_inputs(const Model& model, std::span<const Parameter> parameters,
                      const std::vector<GivenInput>& given) {
  Matcher matcher{model, parameters};
  for (const GivenInput& item : given) {
    matcher.add(item);
  }
  return std::move(matcher).finish();
}

}  // namespace ulpscope
