#include "codecs/artifact/stripping.hpp"

#include <set>

#include "codecs/json/writer.hpp"
#include "ops/table.hpp"

namespace ulpscope::artifact {
namespace {

using Keys = std::set<std::string_view>;

Keys gather_node_keys() {
  Keys keys{"id",     "kind",         "parents",   "shape",        "dtype",
            "origin", "debug_target", "onnx_name", "tuple_shapes", "value_kind"};
  // Calls.
  keys.insert({"primitive", "name", "operator", "arithmetic", "input_shapes", "input_dtypes",
               "output_dtype"});
  // Weights.
  keys.insert({"values",    "bits",       "weight", "weight_bits", "weight_dtype", "bias",
               "bias_bits", "bias_dtype", "gamma",  "gamma_bits",  "gamma_dtype",  "beta",
               "beta_bits", "beta_dtype", "mean",   "mean_bits",   "mean_dtype",   "var",
               "var_bits",  "var_dtype",  "eps"});
  // Attention.
  keys.insert({"index", "num_heads", "embed_dim", "batch_first", "dropout_zero", "scale",
               "q_weight", "q_bias", "k_weight", "k_bias", "v_weight", "v_bias", "out_weight",
               "out_bias"});
  // Spellings of version 1.
  keys.insert({"kH", "kW", "inC", "outC"});
  for (const Operator& definition : operators()) {
    for (const AttributeSpec& spec : definition.attributes) {
      keys.insert(spec.name);
    }
  }
  return keys;
}

bool is_object(Json json) { return json.kind() == Json::Kind::object; }

class Stripper {
 public:
  explicit Stripper(bool keeps_samples) : keeps_samples_{keeps_samples} {}

  [[nodiscard]] bool has_dropped_any() const { return has_dropped_any_; }

  /// Of the file, or of a region.
  std::string root(Json json) {
    Keys keys{"format", "origins", "input_id", "input_ids", "output_id", "output_ids", "nodes"};
    if (keeps_samples_) {
      keys.insert({"arguments", "reference_outputs"});
    }
    return filtered(json, keys, [&](std::string_view key, Json value) {
      if (value.kind() != Json::Kind::array || key.ends_with("_ids")) {
        return std::string{value.text()};
      }
      return json_array_in_lines(
          value, [&](Json item) { return key == "nodes" ? node(item) : tensor(item); });
    });
  }

 private:
  template <class Rewrite>
  std::string filtered(Json json, const Keys& keys, Rewrite rewrite) {
    if (!is_object(json)) {
      return std::string{json.text()};
    }
    const JsonObject object{json};
    ObjectWriter writer;
    for (const auto& [key, value] : object.members()) {
      if (keys.contains(key)) {
        writer.add(key, rewrite(key, value));
      } else {
        has_dropped_any_ = true;
      }
    }
    return writer.finish();
  }

  std::string node(Json json) {
    static const Keys keys = gather_node_keys();
    return filtered(json, keys, [&](std::string_view key, Json value) {
      if (key == "origin") {
        return filtered(value, {"name", "kind", "scope", "repeated"}, as_written);
      }
      const bool is_region = is_object(value) && JsonObject{value}.has("nodes");
      return is_region ? root(value) : std::string{value.text()};
    });
  }

  std::string tensor(Json json) { return filtered(json, {"dtype", "shape", "bits"}, as_written); }

  static std::string_view as_written(std::string_view /*key*/, Json value) { return value.text(); }

  bool keeps_samples_;
  bool has_dropped_any_ = false;
};

}  // namespace

std::string strip(std::string_view text, bool keeps_samples) {
  const TextIndex index{text};
  std::optional<Json> json;
  if (fault_of([&] { json = Json::parse(text, index); })) {
    return std::string{text};
  }
  Stripper stripper{keeps_samples};
  const std::string stripped = stripper.root(*json);
  return stripper.has_dropped_any() ? stripped + '\n' : std::string{text};
}

}  // namespace ulpscope::artifact
