// Devices: their units, one block of a sum, and those that match observed outputs.

#include <cmath>

#include "precision/device_plan.hpp"
#include "tasks/results/results.hpp"

namespace ulpscope::results {
namespace {

/// From the leading one to the last, with no sign. It is empty for zero.
std::string significant_bits(const AlignedTerm& row) {
  std::string bits;
  double rest = row.value == 0 ? 0 : std::scalbn(std::abs(row.value), -std::ilogb(row.value));
  while (rest > 0) {
    bits += rest >= 1 ? '1' : '0';
    rest = 2 * (rest - std::floor(rest));
  }
  return bits;
}

}  // namespace

void describe(Fields<MatrixUnit>& unit) {
  unit.name("MatrixUnit", "How a device sums products of one format.");
  unit.add("operands", spelled(&MatrixUnit::operands));
  unit.add("accumulator", spelled(&MatrixUnit::accumulator));
  unit.add("blockLength", &MatrixUnit::block_length);
  unit.add("measured", &MatrixUnit::is_measured, "Whether results from the hardware confirm it.");
}

void describe(Fields<DeviceOffer>& offer) {
  offer.name("DeviceOffer", "One of the usual ways to run a model on a device.");
  offer.add("label", &DeviceOffer::label);
  offer.add("plan", &DeviceOffer::plan);
  offer.add("measured", &DeviceOffer::is_measured);
}

void describe(Fields<Device>& device) {
  device.name("Device");
  device.add("name", &Device::name, "As `device=` takes it.");
  device.add("title", &Device::title);
  device.add("description", &Device::description);
  device.add("units", [](auto& it) { return units_of(it.name); });
  device.add("offers", [](auto& it) { return offers_of(it.name); });
}

void describe(Fields<AlignedTerm>& row) {
  row.name("AlignedTerm");
  row.add_choice("role", &AlignedTerm::role, AlignedTerm::role_names,
                 "`sum` is that of what is kept of the others, before it is rounded.");
  row.add("term", &AlignedTerm::term, "Of a product.");
  row.add("factors", &AlignedTerm::factors);
  row.add("value", &AlignedTerm::value, "It is exact.");
  row.add("bits", significant_bits, "Of its magnitude, from the first 1 to the last.");
  row.add(
      "leadingExponent",
      [](auto& it) { return it.value == 0 ? std::nullopt : std::optional{std::ilogb(it.value)}; },
      "That of the first of those bits.");
  row.add("lastKept", &AlignedTerm::last_kept,
          "The exponent of the last bit that the unit keeps. Null where it cuts nothing.");
}

void describe(Fields<AlignedBlock>& block) {
  block.name("AlignedBlock", "One step of a device's sum, term by term.");
  block.add("device", [](auto& it) { return find_device(it.device)->title; });
  block.add("rows", &AlignedBlock::rows);
  block.add("loss", &AlignedBlock::loss, "The result less the exact sum.");
}

void describe(Fields<SumCandidate>& candidate) {
  candidate.name("SumCandidate");
  candidate.add("sums", &SumCandidate::sums, R"(Such as "H100" or "pairwise sums".)");
  candidate.include(&SumCandidate::plan);
}

void describe(Fields<SumMatch>& match) {
  match.name("SumMatch", "Ways to sum that the observed outputs cannot tell apart.");
  match.add("candidates", &SumMatch::candidates);
  match.add("names", names_of, R"(Such as "H100 or B200".)");
  match.add("equal", &SumMatch::equal, "How many of their values are the observed ones.");
  match.add("distance", &SumMatch::distance);
}

void describe(Fields<SumMatches>& found) {
  found.name("SumMatches");
  found.add("message", [](auto& it) { return ulpscope::describe(it); });
  found.add("matches", &SumMatches::matches,
            "The best first. Empty if nothing comes near the observed outputs.");
  found.add("count", &SumMatches::count, "Of the observed values.");
  found.add("tried", &SumMatches::tried, "How many devices and orders were tried.");
}

}  // namespace ulpscope::results
