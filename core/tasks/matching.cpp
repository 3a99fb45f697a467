#include "tasks/matching.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "codecs/files.hpp"
#include "codecs/limits.hpp"
#include "support/argument_error.hpp"
#include "support/spelling.hpp"
#include "support/whole_number.hpp"

namespace ulpscope {
namespace {

constexpr std::size_t names_shown = 8;

std::vector<std::string> input_names(const Model& model) {
  const auto name_of = [&](OriginId id) { return name_text((*model.origins)[id].name); };
  return {std::from_range, model.inputs | std::views::transform(name_of)};
}

/// The input's own name counts first. StableHLO's "%" and TensorFlow's ":0" may be left out, and
/// a label serves where no name does.
class InputFinder {
 public:
  explicit InputFinder(const Model& model) {
    for (std::size_t input = 0; input < model.inputs.size(); ++input) {
      const Origin& origin = (*model.origins)[model.inputs[input]];
      by_name_.emplace(name_text(origin.name), input);
      if (const auto [found, is_new] = by_label_.emplace(origin.label, input); !is_new) {
        found->second.reset();
      }
    }
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    if (name.empty()) {
      return std::nullopt;
    }
    for (const std::string& spelling : {text(name), text('%', name), text(name, ":0")}) {
      if (const auto found = by_name_.find(spelling); found != by_name_.end()) {
        return found->second;
      }
    }
    const auto found = by_label_.find(text(name));
    return found != by_label_.end() ? found->second : std::nullopt;
  }

 private:
  std::map<std::string, std::size_t> by_name_;
  /// A label that several inputs have names none of them.
  std::map<std::string, std::optional<std::size_t>> by_label_;
};

/// `np.savez` calls its unnamed arguments arr_0, arr_1 and so on.
std::optional<std::size_t> place_in_name(std::string_view name) {
  constexpr std::string_view prefix = "arr_";
  return name.starts_with(prefix) ? whole_number<std::size_t>(name.substr(prefix.size()))
                                  : std::nullopt;
}

std::string stem_of(std::string_view path) {
  const std::string_view name = base_name(path);
  return text(name.substr(0, name.rfind('.')));
}

class Matcher {
 public:
  explicit Matcher(const Model& model) : model_{model} {
    matching_.offers.resize(model.inputs.size());
  }

  void add(const GivenInput& given) {
    std::vector<Offer> offers = read(given);
    if (!given.name.empty()) {
      add_under_name(std::move(offers), given.name);
      return;
    }
    // An unnamed tensor goes by its file's name, unless that is a mere number, as in 0.npy.
    const bool is_alone = std::ranges::count(offers, "", name_of) == 1;
    bool names_match = false;
    std::vector<Offer> others;
    for (Offer& offer : offers) {
      std::string name = offer.tensor.name;
      if (const std::string stem = stem_of(offer.path);
          name.empty() && is_alone && stem.find_first_not_of("0123456789") != stem.npos) {
        name = stem;
      }
      if (const auto input = inputs_.find(name)) {
        assign(*input, std::move(offer));
        names_match = true;
      } else if (name == "labels") {
        matching_.labels = std::move(offer);
      } else if (!supplied_weights_.contains(name)) {
        others.push_back(std::move(offer));
      }
    }
    set_aside(std::move(others), names_match);
  }

  Matching finish() && {
    std::size_t next = 0;
    for (Offer& offer : in_order_) {
      while (next < matching_.offers.size() && matching_.offers[next]) {
        ++next;
      }
      if (next == matching_.offers.size()) {
        refuse_surplus(offer);
      }
      // With one input there is nothing to mix up.
      if (!offer.tensor.name.empty() && !place_in_name(offer.tensor.name) &&
          model_.inputs.size() > 1) {
        remark(Severity::warning, error(codes::input_reading, "no input has the name of ",
                                        offer.description(), ", so it is matched by order")
                                      .at(origin_of(next)));
      }
      assign(next, std::move(offer));
    }
    return std::move(matching_);
  }

 private:
  static const std::string& name_of(const Offer& offer) { return offer.tensor.name; }

  [[nodiscard]] const Origin& origin_of(std::size_t input) const {
    return (*model_.origins)[model_.inputs[input]];
  }

  void remark(Severity severity, Diagnostic diagnostic) {
    matching_.notes.push_back(std::move(diagnostic).with_severity(severity));
  }

  std::vector<Offer> read(const GivenInput& given) {
    if (const Tensor* const tensor = std::get_if<Tensor>(&given.content)) {
      return {{{.content = *tensor, .form = NamedTensor::Form::words}}};
    }
    const auto& file = std::get<File>(given.content);
    Outcome<TensorFile> contents = read_tensors(file);
    if (!contents) {
      fail(contents.error()[0]);
    }
    if (contents->tensors.empty() && !model_.inputs.empty()) {
      remark(Severity::warning, error(codes::ignored_input, file.path, " holds no tensors"));
      matching_.unused.push_back(file.path);
    }
    matching_.notes.append_range(contents->notes);
    std::vector<Offer> offers;
    for (NamedTensor& tensor : contents->tensors) {
      offers.push_back({std::move(tensor), file.path});
    }
    return offers;
  }

  void add_under_name(std::vector<Offer> offers, const std::string& name) {
    if (offers.size() == 2 && name_of(offers[1]) == "labels") {
      matching_.labels = std::move(offers[1]);
      offers.pop_back();
    }
    if (offers.size() != 1) {
      fail(error(codes::argument_count, "the file for ", name, " must hold one tensor, but holds ",
                 offers.size()));
    }
    if (name == "labels" && !inputs_.find(name)) {
      matching_.labels = std::move(offers[0]);
    } else {
      assign(input_named(model_, name), std::move(offers[0]));
    }
  }

  /// Where a file names some inputs, a name that is left over is a surplus or a slip. To match it
  /// by order would feed, say, token types to an attention mask.
  void set_aside(std::vector<Offer> offers, bool names_match) {
    const auto place_of = [](const Offer& offer) { return place_in_name(name_of(offer)); };
    std::ranges::stable_sort(offers, {}, place_of);
    // Numbers with a gap, such as arr_0 and arr_2, say which arguments are left out.
    const auto numbered = std::ranges::count_if(offers, [&](auto& o) { return !!place_of(o); });
    const bool has_gap = numbered > 0 && std::cmp_greater_equal(*place_of(offers.back()), numbered);
    for (Offer& offer : offers) {
      const auto place = place_of(offer);
      if (place && has_gap && *place < model_.inputs.size()) {
        assign(*place, std::move(offer));
      } else if (place || name_of(offer).empty() || !names_match) {
        in_order_.push_back(std::move(offer));
      } else {
        // The search goes through every input, so only the first few names get one.
        const auto nearest = matching_.notes.size() < max_errors
                                 ? nearest_spelling(name_of(offer), input_names(model_))
                                 : std::nullopt;
        remark(Severity::warning, error(codes::ignored_input, offer.description(),
                                        " is ignored, since no input has that name")
                                      .with_fix(nearest ? "rename it to " + *nearest : ""));
        matching_.unused.push_back(offer.description());
      }
    }
  }

  void assign(std::size_t input, Offer offer) {
    if (const auto& earlier = matching_.offers[input]) {
      fail(error(codes::argument_count, "this input is given twice: as ", earlier->description(),
                 " and as ", offer.description())
               .at(origin_of(input)));
    }
    matching_.offers[input] = std::move(offer);
  }

  [[noreturn]] void refuse_surplus(const Offer& offer) const {
    const Index wanted = std::ssize(model_.inputs);
    const Index got = wanted + (&in_order_.back() - &offer) + 1;
    const std::string names = listed(input_names(model_), "and", names_shown);
    fail(error(codes::argument_count, "the model takes ", counted(wanted, "argument"), ", but got ",
               got, ": no input is left for ", offer.description())
             .expecting(wanted, got)
             .with_fix(wanted > 0 ? text("name each tensor after its input: ", names) : ""));
  }

  const Model& model_;
  InputFinder inputs_{model_};
  std::set<std::string> supplied_weights_{std::from_range, model_.supplied_weights};
  Matching matching_;
  std::vector<Offer> in_order_;
};

}  // namespace

std::string Offer::description() const {
  if (path.empty()) {
    return "the tensor given";
  }
  return tensor.name.empty() ? path : text(in_quotes(tensor.name), " in ", path);
}

Matching match_inputs(const Model& model, const std::vector<GivenInput>& given) {
  Matcher matcher{model};
  for (const GivenInput& item : given) {
    matcher.add(item);
  }
  return std::move(matcher).finish();
}

std::size_t input_named(const Model& model, std::string_view name) {
  if (const auto input = InputFinder{model}.find(name)) {
    return *input;
  }
  const std::vector<std::string> names = input_names(model);
  throw ArgumentError{text("the model has no input called ", in_quotes(name),
                           names.empty() ? "" : "; it has " + listed(names, "and", names_shown))};
}

}  // namespace ulpscope
