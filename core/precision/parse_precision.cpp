#include <algorithm>
#include <ranges>
#include <vector>

#include "codecs/format_names.hpp"
#include "precision/device_plan.hpp"
#include "precision/precision.hpp"
#include "precision/quantisation_spelling.hpp"
#include "precision/spellings.hpp"
#include "support/argument_error.hpp"
#include "support/lists.hpp"
#include "support/spelling.hpp"
#include "support/whole_number.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope {
namespace {

using Words = std::vector<std::string>;

template <class Table>
Words names_in(const Table& table) {
  return mapped(table, [](const auto& entry) { return std::string{entry.name}; });
}

Words operator+(Words lhs, const Words& rhs) {
  lhs.append_range(rhs);
  return lhs;
}

/// A piece between commas, such as "compute=float32".
struct Setting {
  std::string key;
  std::string value;
};

Words split_parts(std::string_view spelling) {
  std::string compact = lower_case(spelling);
  std::erase_if(compact, [](char character) { return character >= 0 && character <= ' '; });
  Words parts;
  for (const auto part : std::views::split(compact, ',')) {
    if (!part.empty()) {
      parts.emplace_back(part.begin(), part.end());
    }
  }
  return parts;
}

class Parser {
 public:
  Parser(std::string_view spelling, std::span<const Preset> overriding)
      : parts_{split_parts(spelling)}, overriding_{overriding} {}

  Precision parse() && {
    if (parts_.empty()) {
      throw ArgumentError{R"(the plan is empty: it begins with "declared", a format or a preset)"};
    }
    read_base(parts_[0]);
    for (place_ = 1; place_ < parts_.size(); ++place_) {
      read_part(parts_[place_]);
    }
    finish();
    return precision_;
  }

 private:
  /// Offers the whole plan again, with the nearest of `known` in place of `typed`.
  [[noreturn]] void refuse(const std::string& complaint, const std::string& typed,
                           const Words& known) const {
    const auto nearest = nearest_spelling(typed, known);
    if (!nearest) {
      throw ArgumentError{complaint};
    }
    Words mended = parts_;
    std::string& part = mended[place_];
    part.replace(part.starts_with(typed) ? 0 : part.size() - typed.size(), typed.size(), *nearest);
    throw ArgumentError{text(complaint, ". Did you mean \"", joined(mended, ","), "\"?")};
  }

  [[noreturn]] void refuse_value(const Setting& setting, std::string_view wanted,
                                 const Words& known = {}) const {
    refuse(text(setting.key, "= takes ", wanted, ", not ", in_quotes(setting.value)), setting.value,
           known);
  }

  [[nodiscard]] const Preset* find_preset(std::string_view name) const {
    for (const std::span<const Preset> table : {overriding_, presets()}) {
      if (const auto preset = std::ranges::find(table, name, &Preset::name);
          preset != table.end()) {
        return &*preset;
      }
    }
    return nullptr;
  }

  void read_base(const std::string& name) {
    if (const Preset* const preset = find_preset(name)) {
      const Words expansion = split_parts(preset->spelling);
      read_base(expansion[0]);
      std::ranges::for_each(expansion | std::views::drop(1), [&](auto& part) { read_part(part); });
    } else if (const auto format = find_format(name)) {
      last_format_ = &precision_.base.emplace(*format);
    } else if (spellings::find_quantisation(name)) {
      throw ArgumentError{text(name, " is for the operands of products, and cannot be a base: ",
                               R"(write "declared,weights=)", name, R"(" or "declared,operands=)",
                               name, R"(", or take a preset such as w8a8 or w4a16)")};
    } else if (name != "declared") {
      refuse(text("there is no format or preset called ", in_quotes(name),
                  name.contains('=') ? R"(: a plan begins with one, or with "declared")" : ""),
             name, format_spellings() + names_in(presets()) + Words{"declared"});
    }
  }

  void read_part(const std::string& part) {
    const std::size_t equals = std::min(part.find('='), part.size());
    const Setting setting{part.substr(0, equals), part.substr(std::min(equals + 1, part.size()))};
    const std::string& key = setting.key;
    if (key == "compute" || key == "accumulate" || key == "autocast") {
      read_inner_format(setting);
    } else if (key == "bias" || key == "encoding") {
      adjust_last_format(setting);
    } else if (key == "operands" || key == "weights") {
      read_quantisation(setting);
    } else if (key == "scale" || key == "element" || key == "zero_point") {
      early_settings_.push_back(setting);
      refine_last_quantisation();
    } else if (key == "products") {
      read_products(setting);
    } else if (key == "order") {
      read_order(setting);
    } else if (key == "device") {
      read_device(setting);
    } else if (key == "promote") {
      read_promotion(setting);
    } else if (key == "round") {
      read_direction(setting);
    } else if (key == "seed") {
      read_seed(setting);
    } else if (part == "saturate" || part == "flush") {
      (part == "flush" ? precision_.rounding.flushes : precision_.rounding.saturates) = true;
    } else if (part == "tables") {
      precision_.reaches_tables = true;
    } else if (key == "saturate" || key == "flush" || key == "tables") {
      throw ArgumentError{text(key, " takes no value: write it alone, or leave it out")};
    } else {
      refuse(text("a plan has no setting called ", in_quotes(key)), key,
             {"compute", "accumulate", "autocast", "bias", "encoding", "operands", "weights",
              "scale", "element", "zero_point", "tables", "products", "order", "device", "promote",
              "round", "seed", "saturate", "flush"});
    }
  }

  [[nodiscard]] Format read_format(const Setting& setting, const Words& others = {}) const {
    if (const auto format = find_format(setting.value)) {
      return *format;
    }
    refuse_value(setting, listed(Words{"a format"} + others, "or"), format_spellings() + others);
  }

  void read_inner_format(const Setting& setting) {
    const std::string& key = setting.key;
    auto& slot = key == "compute"
                     ? precision_.compute
                     : (key == "autocast" ? precision_.autocast : precision_.sums.accumulator);
    last_format_ = &slot.emplace(read_format(setting));
  }

  void adjust_last_format(const Setting& setting) {
    if (last_format_ == nullptr) {
      throw ArgumentError{text(setting.key, "= follows the format that it changes")};
    }
    // Which biases are valid depends on the encoding, so the two are judged together at the end.
    if (setting.key == "encoding") {
      last_format_->encoding = parse_encoding(setting.value);
    } else if (const auto bias = whole_number<std::uint64_t>(setting.value);
               bias && *bias < (1U << 30)) {
      last_format_->bias = static_cast<int>(*bias);
    } else {
      refuse_value(setting, "a positive whole number");
    }
    if (last_format_ == &element_) {
      last_quantisation_->element = element_;
    }
  }

  void read_quantisation(const Setting& setting) {
    const auto named = spellings::find_quantisation(setting.value);
    auto& slot = setting.key == "weights" ? precision_.weights : precision_.operands;
    slot = named ? *named : Quantisation{read_format(setting, spellings::quantisation_names())};
    last_quantisation_ = &*slot;
    last_format_ = named ? nullptr : follow_element();
    std::erase(unscaled_, last_quantisation_);
    if (!spellings::is_block_format(*slot)) {
      unscaled_.push_back(last_quantisation_);
    }
    refine_last_quantisation();
  }

  /// Gives a copy of the last quantisation's format, for `bias=` and `encoding=` to change.
  Format* follow_element() {
    element_ = last_quantisation_->element.format();
    return &element_;
  }

  /// These settings belong to the last quantisation before them, or else to the first after.
  void refine_last_quantisation() {
    if (last_quantisation_ == nullptr) {
      return;
    }
    for (const Setting& setting : std::exchange(early_settings_, {})) {
      if (setting.key == "zero_point") {
        read_zero_point(setting);
      } else {
        setting.key == "scale" ? read_scale(setting) : read_element(setting);
      }
    }
  }

  void read_element(const Setting& setting) {
    const Format element = read_format(setting);
    ElementType& own = last_quantisation_->element;
    if (!last_quantisation_->is_mx() || !own.is_float() || element.width() != own.width()) {
      throw ArgumentError{"element= follows an MX format, and names a format of as many bits"};
    }
    own = element;
    last_format_ = follow_element();
  }

  void read_scale(const Setting& setting) {
    const auto scaled = spellings::with_scale(*last_quantisation_, setting.value);
    if (!scaled) {
      const Words scales = spellings::scales_of(*last_quantisation_);
      Words typable = scales;
      std::erase_if(typable,
                    [](auto& scale) { return scale.ends_with('N') || scale.contains(' '); });
      refuse_value(
          setting,
          listed(scales, "or") + (last_quantisation_->is_mx() ? " after an MX format" : ""),
          typable);
    }
    *last_quantisation_ = *scaled;
    // One scale= serves every format before it that has none yet.
    if (!spellings::is_block_format(*scaled)) {
      for (Quantisation* const other : std::exchange(unscaled_, {})) {
        *other = spellings::with_scale(*other, setting.value).value_or(*other);
      }
    }
  }

  void read_zero_point(const Setting& setting) {
    Quantisation& target = *last_quantisation_;
    if (!target.element.is_integer()) {
      throw ArgumentError{"zero_point follows integers, as in weights=int4,zero_point"};
    }
    target.element = IntegerFormat{.is_signed = false, .width = target.element.width()};
    target.zero_point = whole_number<std::uint32_t>(setting.value);
    if (!target.zero_point && !setting.value.empty()) {
      refuse_value(setting, "a whole number, or no value");
    }
  }

  void read_products(const Setting& setting) {
    if (setting.value != "all" && setting.value != "weighted") {
      refuse_value(setting, "all or weighted", {"all", "weighted"});
    }
    precision_.needs_weights = setting.value == "weighted";
  }

  void read_order(const Setting& setting) {
    using spellings::orders;
    constexpr std::string_view blocks = "blocks:";
    SumRule& sums = precision_.sums;
    const auto size = setting.value.starts_with(blocks)
                          ? whole_number<std::uint64_t>(setting.value.substr(blocks.size()))
                          : 0;
    if (const auto order = std::ranges::find(orders, setting.value); order != orders.end()) {
      sums = {sums.accumulator, static_cast<Order>(order - orders.begin())};
    } else if (size >= 1U && size <= std::uint64_t{Shape::max_volume}) {
      sums = {sums.accumulator, Order::blocks, static_cast<Index>(*size)};
    } else {
      refuse_value(setting, "forward, reverse, pairwise or blocks:N",
                   Words{orders.begin(), orders.end()} + Words{"blocks:32"});
    }
  }

  void read_device(const Setting& setting) {
    if (find_device(setting.value) == nullptr) {
      refuse_value(setting, listed(names_in(devices()), "or"), names_in(devices()));
    }
    precision_.device = setting.value;
  }

  void read_promotion(const Setting& setting) {
    const auto length = whole_number<std::uint64_t>(setting.value);
    if (!length || *length < 1 || *length > std::uint64_t{Shape::max_volume}) {
      refuse_value(setting, "a positive number of products, such as 128");
    }
    precision_.promotion = static_cast<Index>(*length);
  }

  void read_direction(const Setting& setting) {
    using spellings::directions;
    const auto found = std::ranges::find(directions, setting.value, &spellings::Direction::name);
    if (found == directions.end()) {
      refuse_value(setting, listed(names_in(directions), "or"), names_in(directions));
    }
    precision_.rounding.direction = found->direction;
    precision_.rounding.choice = found->choice;
  }

  void read_seed(const Setting& setting) {
    const auto seed = whole_number<std::uint64_t>(setting.value);
    if (!seed) {
      refuse_value(setting, "a whole number from 0 to 2^64 - 1");
    }
    precision_.seed = *seed;
  }

  void finish() const {
    if (!early_settings_.empty()) {
      throw ArgumentError{text(early_settings_[0].key, early_settings_[0].value.empty() ? "" : "=",
                               " needs operands= or weights=")};
    }
    if (precision_.needs_weights && !precision_.operands && !precision_.weights) {
      throw ArgumentError{"products= needs operands= or weights="};
    }
    if (precision_.reaches_tables && !precision_.weights) {
      throw ArgumentError{"tables needs weights="};
    }
    for (const auto& quantisation : {precision_.operands, precision_.weights}) {
      if (const auto fault = quantisation.and_then(&Quantisation::fault)) {
        throw ArgumentError{*fault};
      }
    }
    if (precision_.autocast && precision_.base) {
      throw ArgumentError{R"(autocast= chooses each node's type, so its base is "declared")"};
    }
    if (const auto fault = device_fault(precision_)) {
      throw ArgumentError{*fault};
    }
    const bool is_plain = precision_.rounding == RoundingRule{} && !precision_.sums.accumulator &&
                          !precision_.operands && !precision_.weights;
    for (const Format& format : formats_in(precision_)) {
      if (const auto fault = format_fault(format.exponent_bits, format.fraction_bits, format.bias,
                                          format.encoding)) {
        throw ArgumentError{*fault};
      }
      if (!is_plain && format.width() > RoundingRule::max_width) {
        throw ArgumentError{text("these settings need formats of at most ", RoundingRule::max_width,
                                 " bits, but ", format, " has ", format.width())};
      }
    }
  }

  Words parts_;
  std::span<const Preset> overriding_;
  std::size_t place_ = 0;
  Precision precision_;
  Format* last_format_ = nullptr;
  Format element_;
  Quantisation* last_quantisation_ = nullptr;
  std::vector<Quantisation*> unscaled_;
  std::vector<Setting> early_settings_;
};

}  // namespace

Precision parse_precision(std::string_view spelling, std::span<const Preset> overriding) {
  return Parser{spelling, overriding}.parse();
}

}  // namespace ulpscope
