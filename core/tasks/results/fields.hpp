#pragma once

// A result is described once, by an overload of `describe` that lists its fields. Given a result,
// that list makes its tree. Given none, it makes the tree's type, from which each language's
// declarations are written.

#include <concepts>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>

#include "graph/diagnostic.hpp"
#include "number/flags.hpp"
#include "tasks/results/tree.hpp"

namespace ulpscope::results {

/// A node of the file. The tree has its name.
struct Mention {
  OriginId origin;
};

/// A type is itself a tree: a word such as "string", or a record with a "kind".
using TypeMaker = Tree (*)();
using Choices = std::span<const std::string_view>;

template <class Value>
Tree type_of();
template <class Value>
void write(Tree& tree, const Value& value, const Origins* origins);

/// The part of `Fields` that does not depend on the result.
class FieldWriter {
 public:
  /// Without a name, the fields are declared where they are used.
  void name(const char* name, const char* comment = "");

 private:
  template <class Result>
  friend class Fields;

  FieldWriter(Tree& tree, bool makes_type, const Origins* origins);

  Tree& append(const char* key);
  void declare(const char* key, const char* comment, TypeMaker type, bool may_be_absent = false);
  void declare_base(TypeMaker type);
  void choose(const char* key, std::size_t choice, Choices choices, const char* comment);

  Tree& tree_;
  bool makes_type_;
  const Origins* origins_;
};

/// Each `read` is a member or a function of the result, and its C++ type gives the field's.
template <class Result>
class Fields : public FieldWriter {
 public:
  Fields(Tree& tree, const Result* result, const Origins* origins)
      : FieldWriter{tree, result == nullptr, origins}, result_{result} {}

  template <class Read>
  void add(const char* key, Read read, const char* comment = "") {
    if (makes_type_) {
      declare(key, comment, type_of<ValueOf<Read>>);
    } else {
      write(append(key), std::invoke(read, *result_), origins_);
    }
  }

  /// Where `read` gives no value, there is no key either.
  template <class Read>
  void add_if_set(const char* key, Read read, const char* comment = "") {
    if (makes_type_) {
      declare(key, comment, type_of<typename ValueOf<Read>::value_type>, true);
    } else if (const auto value = std::invoke(read, *result_)) {
      write(append(key), *value, origins_);
    }
  }

  /// `read` gives a place among the choices, as an enumerator, a number or a bool.
  template <class Read>
  void add_choice(const char* key, Read read, Choices choices, const char* comment = "") {
    choose(key, makes_type_ ? 0 : static_cast<std::size_t>(std::invoke(read, *result_)), choices,
           comment);
  }

  /// The fields of a part stand beside the result's own.
  template <class Read>
  void include(Read read) {
    if (makes_type_) {
      declare_base(type_of<ValueOf<Read>>);
    } else {
      write(tree_, std::invoke(read, *result_), origins_);
    }
  }

  /// `read` gives an origin's id or none, and `part` what is wanted of that origin.
  template <class Read, class Part>
  void add_of_origin(const char* key, Read read, Part part, const char* comment = "") {
    const auto find = [&](const Result& result) {
      return std::invoke(read, result).transform([&](OriginId id) {
        return std::invoke(part, (*origins_)[id]);
      });
    };
    add(key, find, comment);
  }

  /// `read` gives the origins of which the later fields speak.
  template <class Read>
  void mention_among(Read read) {
    if (!makes_type_) {
      origins_ = &*std::invoke(read, *result_);
    }
  }

 private:
  template <class Read>
  using ValueOf = std::remove_cvref_t<std::invoke_result_t<Read, const Result&>>;

  const Result* result_;
};

// These turn one `read` into another.

/// As it stands in a message.
constexpr auto spelled(auto read) {
  return [read](const auto& result) { return text(std::invoke(read, result)); };
}

/// An empty text is no text.
constexpr auto or_null(auto read) {
  return [read](const auto& result) {
    const std::string_view content = std::invoke(read, result);
    return content.empty() ? std::nullopt : std::optional{content};
  };
}

Mention mentions(OriginId origin);
std::optional<Mention> mentions(std::optional<OriginId> origin);
std::vector<Mention> mentions(const std::vector<OriginId>& origins);

constexpr auto by_name(auto read) {
  return [read](const auto& result) { return mentions(std::invoke(read, result)); };
}

// What follows is how each C++ type becomes a tree.

/// The values that have no fields, with the names of their types.
template <class Value>
constexpr const char* leaf_name = std::same_as<Value, bool>                      ? "boolean"
                                  : std::integral<Value>                         ? "integer"
                                  : std::same_as<Value, double>                  ? "number"
                                  : std::convertible_to<Value, std::string_view> ? "string"
                                  : std::same_as<Value, Bytes>                   ? "bytes"
                                  : std::same_as<Value, Tensor>                  ? "tensor"
                                  : std::same_as<Value, NodeName>                ? "node"
                                  : std::same_as<Value, Mention>                 ? "node"
                                                                                 : nullptr;

template <class Value>
concept Fallible = std::same_as<typename Value::error_type, Diagnostics>;
template <class Value>
concept Nullable = std::same_as<Value, std::optional<typename Value::value_type>>;

void write_leaf(Tree& tree, bool value);
void write_leaf(Tree& tree, std::int64_t value);
void write_leaf(Tree& tree, double value);
void write_leaf(Tree& tree, std::string_view value);
void write_leaf(Tree& tree, Bytes value);
void write_leaf(Tree& tree, const Tensor& value);
void write_leaf(Tree& tree, const NodeName& value);
Tree::List& write_list(Tree& tree, std::size_t size);
/// Begins a record with "ok", and for a refusal adds its reasons.
void write_outcome(Tree& tree, const Diagnostics* refusal);

Tree leaf_type(const char* name);
/// A "list", a "nullable" or an "outcome".
Tree type_around(const char* kind, TypeMaker content);
Tree flag_type();

template <class Value>
void write(Tree& tree, const Value& value, const Origins* origins) {
  if constexpr (std::same_as<Value, Mention>) {
    write_leaf(tree, (*origins)[value.origin].name);
  } else if constexpr (std::integral<Value> && !std::same_as<Value, bool>) {
    write_leaf(tree, static_cast<std::int64_t>(value));
  } else if constexpr (std::convertible_to<Value, std::string_view>) {
    write_leaf(tree, std::string_view{value});
  } else if constexpr (leaf_name<Value> != nullptr) {
    write_leaf(tree, value);
  } else if constexpr (std::same_as<Value, Flags>) {
    write(tree, flag_names(value), origins);
  } else if constexpr (std::same_as<Value, Shape>) {
    write(tree, value.extents(), origins);
  } else if constexpr (Fallible<Value> || Nullable<Value>) {
    if constexpr (Fallible<Value>) {
      write_outcome(tree, value ? nullptr : &value.error());
    }
    if (value) {
      write(tree, *value, origins);
    }
  } else if constexpr (std::ranges::range<Value>) {
    Tree::List& items = write_list(tree, value.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      write(items[i], value[i], origins);
    }
  } else {
    Fields<Value> fields{tree, &value, origins};
    describe(fields);
  }
}

template <class Value>
Tree type_of() {
  if constexpr (leaf_name<Value> != nullptr) {
    return leaf_type(leaf_name<Value>);
  } else if constexpr (std::same_as<Value, Flags>) {
    return type_around("list", flag_type);
  } else if constexpr (std::same_as<Value, Shape>) {
    return type_of<std::vector<Index>>();
  } else if constexpr (Fallible<Value> || Nullable<Value>) {
    return type_around(Fallible<Value> ? "outcome" : "nullable",
                       type_of<typename Value::value_type>);
  } else if constexpr (std::ranges::range<Value>) {
    return type_around("list", type_of<typename Value::value_type>);
  } else {
    Tree type;
    Fields<Value> fields{type, nullptr, nullptr};
    describe(fields);
    return type;
  }
}

template <class Value>
Tree tree_of(const Value& value) {
  Tree tree;
  write(tree, value, nullptr);
  return tree;
}

}  // namespace ulpscope::results
