#pragma once

// Adds nodes and constants to the graph that is being written, under names that nothing else has.

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/onnx/writing/declarations.hpp"
#include "codecs/onnx/writing/opset_choice.hpp"

namespace ulpscope::onnx {

class Drafter {
 public:
  /// A graph that is still open.
  struct Scope {
    const FileGraph* source;
    NewGraph graph;
    Interface interface;
    /// What `once` has made in it.
    std::map<std::string, std::string> made;
  };

  Drafter(const FileModel& model, OpsetChoice& opset);

  [[nodiscard]] OpsetChoice& opset() const { return opset_; }

  void open(const FileGraph& source) { scopes_.push_back({&source}); }
  NewGraph close();
  /// From the model's own graph inwards. References to them last until they are closed.
  [[nodiscard]] std::deque<Scope>& scopes() { return scopes_; }
  [[nodiscard]] Scope& scope() { return scopes_.back(); }

  /// The stem, or that with a number.
  std::string fresh(const std::string& stem);

  /// The value that was made under this key in an open graph, or else what `make` gives now.
  std::string once(const std::string& key, const std::function<std::string()>& make);

  void append(NewNode node) { scope().graph.nodes.push_back(std::move(node)); }
  /// A node with one output, which it gives.
  std::string add(const std::string& stem, std::string_view op_type,
                  std::vector<std::string> inputs, FileAttributes attributes = {});
  std::string add_constant(const std::string& stem, const Tensor& value);
  /// In the model's own graph, so that all the branches can share it.
  std::string add_weight(const std::string& stem, TensorStream data);

  /// A value is cast to each format at most once.
  Named cast(const Named& value, const Format& format);

 private:
  OpsetChoice& opset_;
  Names taken_;
  /// By stem: the last number that it was given.
  std::map<std::string, Index> numbers_;
  std::deque<Scope> scopes_;
};

/// A vector of int64.
Tensor index_tensor(const Indices& values);

}  // namespace ulpscope::onnx
