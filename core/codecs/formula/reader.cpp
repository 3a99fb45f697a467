#include "codecs/formula/reader.hpp"

#include <algorithm>

#include "codecs/format_names.hpp"
#include "codecs/formula/functions.hpp"
#include "codecs/formula/literals.hpp"
#include "codecs/formula/lowering.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"

namespace ulpscope::formula {
namespace {

class FormulaSource final : public Source {
 public:
  FormulaSource(std::string_view text, const Settings& settings)
      : text_{text}, lowered_{lower(text, settings)} {}

  [[nodiscard]] const Model& model() const override { return lowered_.model; }
  [[nodiscard]] const std::vector<Slider>& sliders() const { return lowered_.sliders; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  Lowered lowered_;
};

}  // namespace

std::unique_ptr<Source> read(std::string_view text) {
  return std::make_unique<FormulaSource>(text, Settings{});
}

std::vector<Slider> sliders_of(const Source& source) {
  const auto* const formula = dynamic_cast<const FormulaSource*>(&source);
  return formula != nullptr ? formula->sliders() : std::vector<Slider>{};
}

std::unique_ptr<Source> with_settings(const Source& source, const Settings& settings) {
  const auto* const formula = dynamic_cast<const FormulaSource*>(&source);
  if (formula == nullptr) {
    throw ArgumentError{"only a formula has parameters to set"};
  }
  const std::vector<std::string> names = mapped(formula->sliders(), &Slider::name);
  for (const auto& [name, decimal] : settings) {
    // In a faulty formula the fault may be what hides the parameter.
    if (source.model().is_valid() && !std::ranges::contains(names, name)) {
      throw ArgumentError{
          text("the formula has no parameter called ", in_quotes(name), did_you_mean(name, names))};
    }
    const auto number = exact_number(decimal);
    if (!number || !number->element_type().format().is_finite(number->at(0))) {
      throw ArgumentError{
          text("the parameter ", name, " must be a finite decimal, not ", in_quotes(decimal))};
    }
  }
  return std::make_unique<FormulaSource>(formula->text(), settings);
}

std::vector<Builtin> builtins() {
  std::vector<Builtin> names{
      {"for", "keyword", "", "Begins a counted loop: for i in range(n):"},
      {"in", "keyword", "", "Stands between a loop's counter and its range"},
      {"True", "keyword", "", "Turns a setting on"},
      {"False", "keyword", "", "Turns a setting off"},
      {"None", "keyword", "", "Leaves a setting out, or as a subscript adds an axis"},
      {"pi", "constant", "", "3.14159..., rounded once"},
      {"inf", "constant", "", "Infinity"},
      {"nan", "constant", "", "Not a number"},
  };
  for (const Function& function : functions()) {
    names.push_back({text(function.name), "function",
                     text(function.name, "(", function.parameters, ")"),
                     text(function.description)});
  }
  for (const std::string& name : format_spellings()) {
    names.push_back({name, "format", text(name, "(x, saturate=False)"),
                     text("Rounds to ", find_format(name).value(), " under every plan")});
  }
  return names;
}

}  // namespace ulpscope::formula
