#include "precision/plan.hpp"
#include "support/argument_error.hpp"
#include "testing/graphs.hpp"

namespace ulpscope::testing {
namespace {

std::string spelled(std::string_view plan) { return to_text(parse_plan(plan)); }

std::string complaint(std::string_view plan) {
  try {
    parse_plan(plan);
  } catch (const ArgumentError& fault) {
    return fault.what();
  }
  return "none";
}

TEST_CASE("short forms, presets, letter case and spaces give the full spelling") {
  CHECK(spelled(" HALF , Compute = FP32 ,\r\n") == "float16,compute=float32");
  CHECK(spelled("e4m3") == "float8_e4m3fn");
  CHECK(spelled("e5m10") == "float16");
  CHECK(spelled("fp8") ==
        "bfloat16,compute=float32,operands=float8_e4m3fn,scale=tensor,products=weighted,saturate");
  CHECK(spelled("fp8,scale=channel").contains("operands=float8_e4m3fn,scale=channel,"));
  CHECK(spelled("mxfp8,element=e5m2").contains("mxfp8,element=float8_e5m2,scale=up,"));
}

TEST_CASE("a bias and an encoding belong to the format before them, in either order") {
  CHECK(spelled("e4m3,bias=8,encoding=finiteUnsignedZero") == "float8_e4m3fnuz");
  CHECK(spelled("e5m6,bias=31,encoding=finite") == spelled("e5m6,encoding=finite,bias=31"));
  CHECK(spelled("f16,compute=e6m12,bias=25") == "float16,compute=e6m12,bias=25");
}

TEST_CASE("one scale serves both quantisations, unless each has its own") {
  CHECK(spelled("f32,operands=e5m2,weights=e4m3,scale=tensor") ==
        "float32,operands=float8_e5m2,scale=tensor,weights=float8_e4m3fn,scale=tensor");
  CHECK(spelled("f32,weights=e4m3,scale=channel,operands=e5m2,scale=0.5") ==
        "float32,operands=float8_e5m2,scale=0.5,weights=float8_e4m3fn,scale=channel");
}

TEST_CASE("any full spelling reads back as itself") {
  const std::vector<std::vector<std::string>> choices{
      {"declared", "bf16", "e6m9,bias=20", "e3m2,encoding=ieee"},
      {"", ",compute=f32", ",compute=e9m30,encoding=finite"},
      {"", ",accumulate=f64"},
      {"", ",order=reverse", ",order=pairwise", ",order=blocks:7"},
      {"", ",operands=tf32", ",operands=mxfp6,element=e3m2", ",operands=e4m3,scale=1e-3"},
      {"", ",weights=nvfp4", ",weights=e2m1,scale=channel", ",weights=mxfp4,scale=up"},
      {"", ",round=zero", ",round=away", ",round=odd", ",round=stochastic,seed=9"},
      {"", ",saturate", ",flush,saturate"}};
  std::mt19937 generator{1};
  for (int trial = 0; trial < 500; ++trial) {
    std::string plan;
    for (const auto& options : choices) {
      plan += options[generator() % options.size()];
    }
    CAPTURE(plan);
    CHECK(spelled(spelled(plan)) == spelled(plan));
    CHECK(spelled(to_json(parse_plan(plan))) == spelled(plan));
  }
}

TEST_CASE("a mistyped plan gets the nearest valid spelling") {
  CHECK(complaint("flaot16,compute=f32").ends_with(R"("float16,compute=f32"?)"));
  CHECK(complaint("bf16,compte=f32").ends_with(R"("bf16,compute=f32"?)"));
  CHECK(complaint("bf16,round=stocastic").ends_with(R"("bf16,round=stochastic"?)"));
  CHECK(complaint("bf16,saturated").ends_with(R"("bf16,saturate"?)"));
  CHECK(complaint("autocast-flaot16").ends_with(R"("autocast-float16"?)"));
}

TEST_CASE("settings that mean nothing together are refused") {
  for (const char* const plan :
       {"", "declared,bias=3", "f16,bias=31", "f16,scale=tensor", "f16,operands=e4m3,scale=-1",
        "f16,operands=nvfp4,scale=up", "f16,operands=mxfp4,element=e4m3", "f16,order=blocks:0",
        "f16,autocast=bf16", "e19m400,round=odd", "f16,flush=no"}) {
    CAPTURE(std::string{plan});
    CHECK(complaint(plan) != "none");
  }
}

TEST_CASE("the JSON form of version 1 sets nodes apart") {
  const std::string file = R"({"format": "ulpscope.plan.v1", "plan": "float16", "nodes": [)"
                           R"({"scope": "a/b", "plan": "float32"}, )"
                           R"({"operator": "Softmax", "plan": "declared"}], "keep": ["7", "w"]})";
  CHECK(spelled(file) == file);
  CHECK(spelled("\xef\xbb\xbf" + file + "\r\n") == file);
  CHECK(complaint(R"({"format": "ulpscope.plan.v2", "plan": "f16"})").contains("plan.v1"));
  CHECK(complaint("{\"format\": \"ulpscope.plan.v1\", \"plan\": \"f16\",\n \"kept\": []}")
            .contains("line 2"));
}

}  // namespace
}  // namespace ulpscope::testing
