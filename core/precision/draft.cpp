#include "precision/draft.hpp"

#include <algorithm>
#include <ranges>

#include "precision/quantisation_spelling.hpp"
#include "precision/spellings.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"
#include "tensor/devices/table.hpp"

namespace ulpscope {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view weight_prefix = "weight_";

/// As a plan spells the key.
std::string_view word_for(std::string_view key) {
  return key.substr(key.starts_with(weight_prefix) ? weight_prefix.size() : 0);
}

bool is_switch(std::string_view key) {
  return key == "saturate" || key == "flush" || word_for(key) == "zero_point";
}

bool is_quantisation(std::string_view key) { return key == "operands" || key == "weights"; }

/// The quantisation that a setting belongs to, or nothing.
std::string_view owner_for(std::string_view key) {
  if (word_for(key) != "scale" && word_for(key) != "zero_point") {
    return {};
  }
  return key.starts_with(weight_prefix) ? "weights" : "operands";
}

Texts offers_for(std::string_view key) {
  Texts offers;
  const auto offer = [&](const auto& table) {
    for (const auto& entry : table) {
      offers.emplace_back(entry.name);
    }
  };
  if (key == "order") {
    offers.assign(spellings::orders.begin(), spellings::orders.end());
    offers.emplace_back("blocks:32");
  } else if (key == "device") {
    offer(devices());
  } else if (key == "promote") {
    offers = {"32", "128"};
  } else if (key == "round") {
    offer(spellings::directions);
  } else if (word_for(key) == "scale") {
    offers = {"none", "tensor", "channel", "group:32", "group:128", "tile:16", "down", "up"};
  } else if (key == "products") {
    offers = {"all", "weighted"};
  } else if (key == "autocast") {
    offers = {to_text(formats::float16), to_text(formats::bfloat16)};
  } else if (is_switch(key)) {
    offers.emplace_back(word_for(key));
  } else if (key != "seed") {
    offers.assign(key == "base" ? 1 : 0, "declared");
    offer(named_formats());
  }
  if (is_quantisation(key)) {
    offers.insert_range(offers.begin(), spellings::quantisation_names());
  }
  return offers;
}

/// The base, and then the settings. A bias and an encoding belong to the format before them.
Texts pieces_of(std::string_view spelling) {
  Texts pieces;
  for (const auto range : std::views::split(spelling, ',')) {
    const std::string_view piece{range};
    if (!pieces.empty() && (piece.starts_with("bias=") || piece.starts_with("encoding="))) {
      pieces.back() += text(",", piece);
    } else {
      pieces.emplace_back(piece);
    }
  }
  return pieces.empty() ? Texts{""} : pieces;
}

std::string key_in(const std::string& piece) {
  std::string key = piece.substr(0, piece.find('='));
  std::erase(key, ' ');
  return key;
}

/// The key of the last quantisation before a piece, or else of the first after it.
std::string owner_of(const Texts& pieces, std::size_t place) {
  std::string owner;
  for (std::size_t i = 1; i < pieces.size() && (i < place || owner.empty()); ++i) {
    owner = is_quantisation(key_in(pieces[i])) ? key_in(pieces[i]) : owner;
  }
  return owner;
}

Texts::iterator find_piece(Texts& pieces, std::string_view key) {
  if (key == "base") {
    return pieces.begin();
  }
  for (std::size_t place = 1; place < pieces.size(); ++place) {
    const std::string owner = owner_for(key).empty() ? "" : owner_of(pieces, place);
    if (key_in(pieces[place]) == word_for(key) && (owner.empty() || owner == owner_for(key))) {
      return pieces.begin() + static_cast<std::ptrdiff_t>(place);
    }
  }
  return pieces.end();
}

/// The scale and zero point of a quantisation go with it.
void drop_settings_of(Texts& pieces, std::string_view owner) {
  for (const std::string_view key : Draft::keys) {
    if (const auto piece = find_piece(pieces, key);
        owner_for(key) == owner && piece != pieces.end()) {
      pieces.erase(piece);
    }
  }
}

/// A scale= also serves an earlier quantisation that has none, but the form's fields are apart. So
/// that one goes last.
void part_scales(Texts& pieces) {
  for (const auto& [own, other] : {std::pair{"scale", "weight_scale"}, {"weight_scale", "scale"}}) {
    const auto unscaled = find_piece(pieces, owner_for(own));
    const auto scaled = find_piece(pieces, owner_for(other));
    if (unscaled < scaled && find_piece(pieces, own) == pieces.end() &&
        find_piece(pieces, other) != pieces.end()) {
      std::rotate(unscaled, scaled, pieces.end());
    }
  }
}

void change_piece(Texts& pieces, const std::string& key, const std::string& value) {
  if (key == "base") {
    pieces[0] = value;
    return;
  }
  if (is_quantisation(key) && value.empty()) {
    drop_settings_of(pieces, key);
    if (key == "weights") {
      std::erase(pieces, "tables");
    }
  }
  auto place = find_piece(pieces, key);
  if (place != pieces.end()) {
    place = pieces.erase(place);
  } else if (const auto owner = find_piece(pieces, owner_for(key));
             !owner_for(key).empty() && owner != pieces.end()) {
    place = owner + 1;
  }
  if (!value.empty()) {
    pieces.insert(place, is_switch(key) ? text(word_for(key)) : text(word_for(key), "=", value));
  }
  if (word_for(key) == "scale") {
    part_scales(pieces);
  }
  if (pieces[0].empty()) {
    pieces[0] = "declared";
  }
}

}  // namespace

Draft edit_plan(std::string_view spelling,
                const std::vector<std::pair<std::string, std::string>>& changes) {
  Texts pieces = pieces_of(spelling);
  // A scale is put beside its quantisation, so that must be there first.
  for (const bool is_owned : {false, true}) {
    for (const auto& [key, value] : changes) {
      if (owner_for(key).empty() != is_owned) {
        change_piece(pieces, key, value);
      }
    }
  }
  Draft draft{joined(pieces, ",")};
  for (const std::string_view key : Draft::keys) {
    const auto piece = find_piece(pieces, key);
    const std::string whole = piece == pieces.end() ? "" : *piece;
    const std::size_t start =
        key == "base" || is_switch(key) || !whole.contains('=') ? 0 : whole.find('=') + 1;
    draft.settings.push_back({draft.settings.size(), whole.substr(start), offers_for(key)});
  }
  return draft;
}

std::string spell_format(std::string_view exponent_bits, std::string_view fraction_bits,
                         std::string_view bias, std::string_view encoding) {
  // The encoding is always said, since e4m3 alone would mean the OCP format.
  return text("e", exponent_bits, "m", fraction_bits, bias.empty() ? "" : ",bias=", bias,
              ",encoding=", encoding);
}

}  // namespace ulpscope
