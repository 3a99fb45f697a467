#include "codecs/onnx/flow/gate_activations.hpp"

#include <algorithm>
#include <array>

#include "codecs/onnx/operators/composition.hpp"

namespace ulpscope::onnx {
namespace {

struct NamedActivation {
  std::string_view name;
  /// The default of each setting that it takes.
  std::optional<float> alpha;
  std::optional<float> beta;
};

constexpr auto named_activations = std::to_array<NamedActivation>({
    {"Affine", 1.0F, 0.0F},
    {"Elu", 1.0F},
    {"HardSigmoid", 0.2F, 0.5F},
    {"LeakyRelu", 0.01F},
    {"Relu"},
    {"ScaledTanh", 1.0F, 1.0F},
    {"Sigmoid"},
    {"Softplus"},
    {"Softsign"},
    {"Tanh"},
    {"ThresholdedRelu", 1.0F},
});

/// A list of settings, of which each activation that takes one has the next.
class SettingList {
 public:
  SettingList(const Site& site, std::string_view attribute)
      : values_{site.has(attribute) ? numbers_of(site.reals(attribute)) : std::vector<double>{}} {}

  float take(std::optional<float> usual) {
    return usual && next_ < values_.size() ? static_cast<float>(values_[next_++])
                                           : usual.value_or(0);
  }

 private:
  std::vector<double> values_;
  std::size_t next_ = 0;
};

/// All but two are operators too, and have their formulas.
GateActivation activation_called(const Site& site, std::string_view name, float alpha, float beta) {
  if (name == "Affine") {
    return [=](const Value& x) {
      const Value scaled = x * x.number(alpha);
      return scaled + x.number(beta);
    };
  }
  if (name == "ScaledTanh") {
    return [=](const Value& x) {
      const Value squashed = make("tanh", {x * x.number(beta)});
      return squashed * x.number(alpha);
    };
  }
  const FileAttributes settings{{"alpha", real_attribute(alpha)}, {"beta", real_attribute(beta)}};
  return [=, &site](const Value& x) { return standard(site, name, {x}, settings); };
}

}  // namespace

std::vector<GateActivation> gate_activations(const Site& site, Index directions,
                                             const std::vector<std::string>& usual) {
  const std::size_t count = static_cast<std::size_t>(directions) * usual.size();
  std::vector<std::string> names = site.texts("activations");
  for (std::size_t i = 0; i < count && !site.has("activations"); ++i) {
    names.push_back(usual[i % usual.size()]);
  }
  // RNN's own default lists two, whatever its direction.
  if (names.size() != count && names.size() != 2 * usual.size()) {
    site.refuse(codes::invalid_attribute, "needs ",
                counted(static_cast<Index>(count), "activation"), ", but has ", names.size());
  }
  SettingList alphas{site, "activation_alpha"};
  SettingList betas{site, "activation_beta"};
  std::vector<GateActivation> activations;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(named_activations, lower_case(name),
                                         [](auto& known) { return lower_case(known.name); });
    if (found == named_activations.end()) {
      site.refuse(codes::invalid_field, "has the unknown activation ", in_quotes(name));
    }
    activations.push_back(
        activation_called(site, found->name, alphas.take(found->alpha), betas.take(found->beta)));
  }
  return activations;
}

}  // namespace ulpscope::onnx
