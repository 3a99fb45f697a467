#include "precision/draft.hpp"

#include <algorithm>
#include <ranges>

#include "precision/spellings.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace ulpscope {
namespace {

using Texts = std::vector<std::string>;

bool is_switch(std::string_view key) { return key == "saturate" || key == "flush"; }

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
  } else if (key == "round") {
    offer(spellings::directions);
  } else if (key == "scale") {
    offers = {"none", "tensor", "channel", "down", "up"};
  } else if (key == "autocast") {
    offers = {to_text(formats::float16), to_text(formats::bfloat16)};
  } else if (is_switch(key)) {
    offers.emplace_back(key);
  } else if (key != "seed") {
    offers.assign(key == "base" ? 1 : 0, "declared");
    offer(named_formats());
  }
  if (key == "operands" || key == "weights") {
    offer(spellings::block_formats);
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

Texts::iterator find_piece(Texts& pieces, std::string_view key) {
  const auto has_key = [&](const std::string& piece) {
    std::string name = piece.substr(0, piece.find('='));
    std::erase(name, ' ');
    return name == key;
  };
  return key == "base" ? pieces.begin() : std::find_if(pieces.begin() + 1, pieces.end(), has_key);
}

void change_piece(Texts& pieces, const std::string& key, const std::string& value) {
  if (key == "base") {
    pieces[0] = value;
    return;
  }
  auto place = find_piece(pieces, key);
  if (place != pieces.end()) {
    place = pieces.erase(place);
  }
  if (!value.empty()) {
    pieces.insert(place, is_switch(key) ? key : text(key, "=", value));
  }
  if (pieces[0].empty()) {
    pieces[0] = "declared";
  }
}

}  // namespace

Draft edit_plan(std::string_view spelling,
                const std::vector<std::pair<std::string, std::string>>& changes) {
  Texts pieces = pieces_of(spelling);
  for (const auto& [key, value] : changes) {
    change_piece(pieces, key, value);
  }
  Draft draft{joined(pieces, ",")};
  for (const std::string_view key : Draft::keys) {
    const auto piece = find_piece(pieces, key);
    const std::string whole = piece == pieces.end() ? "" : *piece;
    const std::size_t start = key == "base" || !whole.contains('=') ? 0 : whole.find('=') + 1;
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
