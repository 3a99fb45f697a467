#include "tasks/results/fields.hpp"

#include <stdexcept>

#include "tasks/results/results.hpp"

namespace ulpscope::results {
namespace {

/// A tree that is still empty becomes a record.
Tree::Record& as_record(Tree& tree) {
  auto* const record = std::get_if<Tree::Record>(&tree.value);
  return record != nullptr ? *record : tree.value.emplace<Tree::Record>();
}

Tree& new_entry(Tree& tree, const char* key) { return as_record(tree).emplace_back(key).value; }

void add_text(Tree& tree, const char* key, std::string_view content) {
  write_leaf(new_entry(tree, key), content);
}

Tree choice_type(Choices choices) {
  Tree type;
  add_text(type, "kind", "choice");
  write(new_entry(type, "choices"), choices, nullptr);
  return type;
}

/// The type of a record begins with the list of its members, which are fields and bases.
Tree& new_member(Tree& record_type, Tree type) {
  Tree& member = std::get<Tree::List>(as_record(record_type)[0].value.value).emplace_back();
  new_entry(member, "type") = std::move(type);
  return member;
}

Tree& new_field(Tree& record_type, const char* key, const char* comment, Tree type) {
  Tree& field = new_member(record_type, std::move(type));
  add_text(field, "key", key);
  add_text(field, "comment", comment);
  return field;
}

}  // namespace

FieldWriter::FieldWriter(Tree& tree, bool makes_type, const Origins* origins)
    : tree_{tree}, makes_type_{makes_type}, origins_{origins} {
  constexpr std::size_t usual_fields = 12;
  as_record(tree).reserve(usual_fields);
  if (makes_type) {
    write_list(append("members"), 0);
    add_text(tree, "kind", "record");
  }
}

void FieldWriter::name(const char* name, const char* comment) {
  if (makes_type_) {
    add_text(tree_, "name", name);
    add_text(tree_, "comment", comment);
  }
}

Tree& FieldWriter::append(const char* key) { return new_entry(tree_, key); }

void FieldWriter::declare(const char* key, const char* comment, TypeMaker type,
                          bool may_be_absent) {
  write_leaf(new_entry(new_field(tree_, key, comment, type()), "mayBeAbsent"), may_be_absent);
}

void FieldWriter::declare_base(TypeMaker type) { new_member(tree_, type()); }

void FieldWriter::choose(const char* key, std::size_t choice, Choices choices,
                         const char* comment) {
  if (makes_type_) {
    new_field(tree_, key, comment, choice_type(choices));
  } else if (choice < choices.size()) {
    add_text(tree_, key, choices[choice]);
  } else {
    throw std::logic_error{text("the field ", key, " has no name for its value")};
  }
}

Mention mentions(OriginId origin) { return {origin}; }

std::optional<Mention> mentions(std::optional<OriginId> origin) {
  return origin ? std::optional{Mention{*origin}} : std::nullopt;
}

std::vector<Mention> mentions(const std::vector<OriginId>& origins) {
  return {origins.begin(), origins.end()};
}

void write_leaf(Tree& tree, bool value) { tree.value.emplace<bool>(value); }
void write_leaf(Tree& tree, std::int64_t value) { tree.value.emplace<std::int64_t>(value); }
void write_leaf(Tree& tree, double value) { tree.value.emplace<double>(value); }
void write_leaf(Tree& tree, std::string_view value) { tree.value.emplace<std::string>(value); }
void write_leaf(Tree& tree, Bytes value) { tree.value.emplace<Bytes>(value); }
void write_leaf(Tree& tree, const Tensor& value) {
  tree.value.emplace<Tree::BoxedTensor>(std::make_unique<const Tensor>(value));
}

void write_leaf(Tree& tree, const NodeName& value) {
  std::visit([&](const auto& name) { write(tree, name, nullptr); }, value);
}

Tree::List& write_list(Tree& tree, std::size_t size) {
  return tree.value.emplace<Tree::List>(size);
}

void write_outcome(Tree& tree, const Diagnostics* refusal) {
  write_leaf(new_entry(tree, "ok"), refusal == nullptr);
  if (refusal != nullptr) {
    write(new_entry(tree, "diagnostics"), *refusal, nullptr);
  }
}

Tree leaf_type(const char* name) { return tree_of(std::string_view{name}); }

Tree type_around(const char* kind, TypeMaker content) {
  Tree type;
  add_text(type, "kind", kind);
  new_entry(type, "content") = content();
  return type;
}

Tree flag_type() {
  Tree type = choice_type(flag_names(Flags::all));
  add_text(type, "name", "Flag");
  return type;
}

}  // namespace ulpscope::results
