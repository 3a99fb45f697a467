#pragma once

// In Python, `x += 1` and `x[0] = 1` also change every other name, view and list that shares the
// elements of x. A formula changes x alone, so it refuses to read those others afterwards.

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "codecs/formula/syntax.hpp"

namespace ulpscope::formula {

class Variables;

/// The least and the greatest index on each leading axis. Further axes are covered whole.
using Bounds = std::vector<std::pair<Index, Index>>;

/// The elements that a value would share with others in Python.
class Aliases {
 public:
  /// Of an expression whose value has this rank.
  static Aliases of(const Expression& expression, Index rank, Variables& variables);

  /// Gives the value elements of its own, unless it is a view of others.
  Aliases or_new() &&;
  /// For a list that takes a value as an item.
  void hold(const Aliases& item);
  /// Records that the statement whose target is `place` changes this part of the value.
  void change(const Expression& place, const Bounds& part);
  /// The same for a change inside an item of a list, which may be any that it holds.
  void change_item(const Expression& place);
  /// Fails if another name has changed the elements since they were last read under this one.
  void check_unchanged(const Expression& name, const Variables& variables);

 private:
  struct Change {
    const Expression* place;
    Bounds bounds;
  };
  /// One array or list of Python's.
  struct Storage {
    std::vector<Change> changes;
    /// The names in the text by which it was passed on.
    std::set<const Expression*> sharers;
  };

  struct View {
    std::shared_ptr<Storage> storage;
    Bounds bounds;
    /// Whether its indices are those of the storage.
    bool is_whole = true;
    /// Whether a list holds it more than once.
    bool is_repeated = false;
    std::size_t changes_seen = 0;
  };

  void hold(const View& view);
  void pass_on(const Expression& name);
  static void check_unchanged(View& view, const Expression& name, const Variables& variables);

  std::optional<View> own_;
  std::map<const Storage*, View> held_;
};

}  // namespace ulpscope::formula
