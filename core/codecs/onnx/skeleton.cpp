#include "codecs/onnx/skeleton.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "codecs/limits.hpp"
#include "codecs/onnx/protobuf.hpp"
#include "graph/limits.hpp"

// Field numbers are those of onnx.proto.

namespace ulpscope::onnx {
namespace {

enum class MessageKind : std::uint8_t { model, function, graph, node, attribute, tensor };

struct Nesting {
  MessageKind outer;
  std::uint64_t number;
  MessageKind inner;
};

/// Every way from a model to a tensor.
constexpr auto nestings = std::to_array<Nesting>({
    {MessageKind::model, 7, MessageKind::graph},
    {MessageKind::model, 25, MessageKind::function},
    {MessageKind::function, 7, MessageKind::node},
    {MessageKind::graph, 1, MessageKind::node},
    {MessageKind::graph, 5, MessageKind::tensor},
    {MessageKind::node, 5, MessageKind::attribute},
    {MessageKind::attribute, 5, MessageKind::tensor},
    {MessageKind::attribute, 6, MessageKind::graph},
});

/// A field as it lies in the file.
struct FieldPlace {
  FieldHead head;
  std::uint64_t start;
  std::uint64_t content;

  [[nodiscard]] std::uint64_t end() const { return content + head.size; }
};

class SkeletonWriter {
 public:
  explicit SkeletonWriter(Contents contents)
      : contents_{std::move(contents)},
        few_bytes_{static_cast<std::uint64_t>(contents_.source()->cache()->few_words())} {}

  std::string write(MessageKind kind, std::uint64_t start, std::uint64_t end, int depth) {
    // A graph, a node and an attribute make one level.
    if (depth > 3 * (max_graph_depth + 2)) {
      fail(nests_too_deep());
    }
    std::string kept;
    while (start < end) {
      const FieldPlace field = field_at(start, end);
      const auto nesting = std::ranges::find_if(nestings, [&](const Nesting& way) {
        return way.outer == kind && way.number == field.head.number;
      });
      if (nesting == nestings.end() || !is_large(field)) {
        kept += copy(field);
      } else if (nesting->inner == MessageKind::tensor) {
        append_bytes(kept, field.head.number, write_tensor(field.content, field.end()));
      } else {
        append_bytes(kept, field.head.number,
                     write(nesting->inner, field.content, field.end(), depth + 1));
      }
      start = field.end();
    }
    return kept;
  }

 private:
  /// The data is left out only where one field holds all of it, as words.
  std::string write_tensor(std::uint64_t start, std::uint64_t end) {
    // float_data, raw_data and double_data. The others hold varints, or name another file.
    constexpr std::array<std::uint64_t, 3> fields_of_words{4, 9, 10};
    constexpr std::array<std::uint64_t, 5> other_data{5, 6, 7, 11, 13};
    std::string kept;
    std::optional<FieldPlace> words;
    std::size_t place_of_words = 0;
    int data_count = 0;
    while (start < end) {
      const FieldPlace field = field_at(start, end);
      const bool has_words = std::ranges::contains(fields_of_words, field.head.number);
      data_count +=
          static_cast<int>(has_words || std::ranges::contains(other_data, field.head.number));
      if (has_words && !words && is_large(field)) {
        words = field;
        place_of_words = kept.size();
      } else {
        kept += copy(field);
      }
      start = field.end();
    }
    const auto data_location = find_field(kept, 14);
    if (words && (data_count > 1 || (data_location && data_location->integer() == 1))) {
      kept.insert(place_of_words, copy(*words));
    } else if (words) {
      append_entry(kept, "location", own_location);
      append_entry(kept, "offset", text(words->content));
      append_entry(kept, "length", text(words->head.size));
      append_field(kept, {14, WireType::varint, "\1"});
    }
    return kept;
  }

  static void append_entry(std::string& tensor, std::string_view key, std::string_view value) {
    std::string entry;
    append_bytes(entry, 1, key);
    append_bytes(entry, 2, value);
    append_bytes(tensor, 13, entry);
  }

  FieldPlace field_at(std::uint64_t start, std::uint64_t end) {
    const std::string_view bytes = contents_.range(start, std::min(end - start, longest_head));
    std::string_view rest = bytes;
    const FieldHead head = take_head(rest);
    const std::uint64_t content = start + (bytes.size() - rest.size());
    require_room(head, end - content);
    return {head, start, content};
  }

  [[nodiscard]] bool is_large(const FieldPlace& field) const {
    return field.head.type == WireType::sized && field.head.size > few_bytes_;
  }

  std::string_view copy(const FieldPlace& field) {
    copied_ += field.end() - field.start;
    if (copied_ > max_bytes_read_whole) {
      fail(error(codes::limit_exceeded,
                 "apart from weights that are stored as raw data, the model ",
                 "is larger than the limit of 1 GiB")
               .with_fix("make its tensors with onnx.numpy_helper.from_array, and save it again"));
    }
    return contents_.range(field.start, field.end() - field.start);
  }

  Contents contents_;
  std::uint64_t few_bytes_;
  std::uint64_t copied_ = 0;
};

}  // namespace

std::string skeleton_of(Contents contents) {
  const std::uint64_t size = contents.size();
  return SkeletonWriter{std::move(contents)}.write(MessageKind::model, 0, size, 0);
}

}  // namespace ulpscope::onnx
