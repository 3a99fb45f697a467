#include "codecs/files.hpp"
#include "codecs/modules.hpp"

namespace ulpscope::testing {
namespace {

std::string constant_module(std::string_view literal, std::string_view type) {
  return main_of(text("\n%0 = stablehlo.constant ", literal, " : tensor<", type,
                      ">\nreturn %0 : tensor<", type, ">"));
}

std::string literal(std::string_view content, std::string_view type) {
  return evaluate(constant_module(text("dense<", content, ">"), type));
}

Diagnostics module_diagnostics(const std::string& file) {
  return read_model(file)->model().diagnostics;
}

TEST_CASE("literals are decimals, bit patterns, splats or blobs") {
  CHECK(literal("[1.5, -2.e1, 0xFF800000]", "3xf32") == "1.5 -20 -Infinity");
  CHECK(literal("[255, -128, 0x10]", "3xi8") == "-1 -128 16");
  CHECK(literal("7", "2x1xui4") == "7 7");
  CHECK(literal("", "2x0xf32").empty());
  CHECK(literal(R"("0x803F00C0")", "2xbf16") == "1 -2");
  CHECK(literal(R"("0x803F")", "2xbf16") == "1 1");
  CHECK(literal(R"("0x010001")", "3xi1") == "true false true");
  CHECK(literal(R"("0x06")", "3xi1") == "false true true");
  // Just above a tie of float32, but on it once rounded to float64.
  CHECK(literal("16777217.0000000001", "f32") == "16777216");
}

TEST_CASE("a resource's first four bytes are no data, and one that is elided stops only a run") {
  const std::string module = constant_module("dense_resource<w>", "2xi8");
  CHECK(evaluate(module + R"({-# dialect_resources: {builtin: {w: "0x0100000005FF"}} #-})") ==
        "5 -1");
  CHECK(places_of(module) == Texts{"2:1 missing-weight"});
}

TEST_CASE("a literal that does not fit its type is refused where it stands") {
  const auto place = [](std::string_view content, std::string_view type) {
    return places_of(constant_module(text("dense<", content, ">"), type));
  };
  CHECK(place("1", "f32") == Texts{"2:31 invalid-weight"});
  CHECK(place("[1, 256]", "2xi8") == Texts{"2:35 invalid-weight"});
  CHECK(place("[[1], [2, 3]]", "2x1xi8") == Texts{"2:37 invalid-weight"});
  CHECK(place(R"("0x010203")", "4000000000xi16") == Texts{"2:31 invalid-weight"});
  CHECK(place("[1]", "4000000000xi16") == Texts{"2:31 invalid-weight"});
}

TEST_CASE("the generic form and old spellings give the same graph as the pretty form") {
  CHECK(evaluate(R"(
    "builtin.module"() ({
      "func.func"() <{sym_name = "first", function_type = () -> tensor<2x1xi32>}> ({
        %0 = "mhlo.constant"() {value = dense<[[1, 2]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
        %1 = "stablehlo.transpose"(%0) {permutation = dense<[1, 0]> : tensor<2xi64>}
          : (tensor<1x2xi32>) -> tensor<2x1xi32>
        %2 = "func.call"(%1) <{callee = @"a b"}> : (tensor<2x1xi32>) -> tensor<2x1xi32>
        "func.return"(%2) : (tensor<2x1xi32>) -> ()
      }) : () -> ()
      "func.func"() ({
      ^bb0(%a: tensor<2x1xi32>):
        %0 = "stablehlo.negate"(%a) {x.note = "-> }", x.other = #x<(a) -> [b]>}
          : (tensor<2x1xi32>) -> tensor<2x1xi32>
        "func.return"(%0) : (tensor<2x1xi32>) -> ()
      }) {sym_name = "a b", sym_visibility = "private",
          function_type = (tensor<2x1xi32>) -> tensor<2x1xi32>} : () -> ()
    }) : () -> ())") == "-1 -2");
}

TEST_CASE("nodes are named by their SSA names, and labelled by their locations") {
  const auto source = read_model(R"mlir(#a = loc("x")
    module @m attributes {mhlo.num_replicas = 1 : i32} {
      func.func @main(%x: tensor<f32> loc(#a), %p: tensor<i1>) -> (tensor<f32> {jax.result_info = ""}) {
        %0 = "stablehlo.if"(%p) ({
          %1 = call @f(%x) : (tensor<f32>) -> tensor<f32> loc(unknown)
          stablehlo.return %1 : tensor<f32>
        }, { stablehlo.return %x : tensor<f32> }) : (tensor<i1>) -> tensor<f32>
        %1 = stablehlo.abs %0 : tensor<f32> loc(callsite(#b at #a))
        return %1 : tensor<f32>
      }
      func.func private @f(%x: tensor<f32>) -> tensor<f32> {
        %0 = stablehlo.negate %x : tensor<f32> loc(fused["/home/model.py":12:4 to :9, #a])
        return %0 : tensor<f32>
      }
    }
    #b = loc("jit(g)/block/abs"(#a)))mlir");
  Texts origins;
  for (const Origin& origin : *source->model().origins) {
    origins.push_back(text(origin, ";", origin.label, ";", origin.scope));
  }
  CHECK(origins == Texts{"@f/%x;;f", "@f/%0;model.py:12;f", "%x;x;", "%p;;", "%0;;", "%1~2;;",
                         "%1;jit(g)/block/abs;jit(g)/block"});
}

const std::string faulty = main_of(R"(
%0 = stablehlo.add %a, %b : tensor<2xf32>
%1 = stablehlo.transpose %0, dims = [1] : (tensor<2xf32>) -> tensor<2xf32>
%2 = stablehlo.reverse %a, dims = [0] : (tensor<2xf32>) -> tensor<5xf32>
%3 = stablehlo.abs %2 : tensor<2xf32>
%4 = stablehlo.abs %none : tensor<2xf32>
%5 = stablehlo.popcnt %4 : tensor<2xf32>
%6 = stablehlo.convert %a : (tensor<2xf16>) -> tensor<2xf32>
%6 = call @absent(%a) : (tensor<2xf32>) -> tensor<2xf32>
return %b : tensor<2xf32>)",
                                   "%a: tensor<2xf32>, %b: tensor<3xf32>");

TEST_CASE("independent errors are each reported at their place, and none follows from another") {
  CHECK(places_of(faulty) == Texts{"2:20 shape-mismatch", "3:37 invalid-axis",
                                   "4:60 wrong-result-shape", "6:20 invalid-parent",
                                   "7:28 type-mismatch", "8:30 type-mismatch", "9:1 invalid-id",
                                   "9:11 unknown-operator", "10:13 shape-mismatch"});
  const Diagnostic first = module_diagnostics(faulty)[0];
  CHECK(name_text(first.node.value()) == "%0");
  CHECK(first.expected == "[2]");
  CHECK(first.found == "[3]");
}

TEST_CASE("a byte-order mark and carriage returns move no error") {
  std::string windows = "\xef\xbb\xbf";
  for (const char character : faulty) {
    windows += character == '\n' ? "\r\n" : text(character);
  }
  CHECK(places_of(windows) == places_of(faulty));
}

TEST_CASE("everything that is not supported is named in one list") {
  Texts messages;
  for (const Diagnostic& diagnostic :
       module_diagnostics(main_of(R"(
    %0 = stablehlo.custom_call @eigh(%x) {a = "}"} : (tensor<f32>) -> tensor<f32>
    %1 = "stablehlo.all_reduce"(%0) : (tensor<f32>) -> tensor<f32>
    %2:2 = stablehlo.fft %1, type = FFT, length = [4] : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
    check.expect_eq %2#0, %2#1 : tensor<f32>
    %3 = "stablehlo.all_reduce"(%2#1) : (tensor<f32>) -> tensor<f32>
    %4 = stablehlo.convert %3 : (tensor<f32>) -> tensor<complex<f32>>
    return %3 : tensor<f32>)",
                                  "%x: tensor<f32>, %y: tensor<?x2xf32>, %t: !stablehlo.token"))) {
    CHECK(diagnostic.code == codes::unsupported);
    messages.push_back(diagnostic.message.substr(text("ulpscope does not support ").size()));
  }
  CHECK(messages == Texts{"dynamic shapes", "the type !stablehlo.token",
                          "stablehlo.custom_call @eigh", "stablehlo.all_reduce (2 uses)",
                          "stablehlo.fft", "check.expect_eq", "complex numbers"});
}

TEST_CASE("a module that is cut off anywhere is refused") {
  const std::string module = "module {" +
                             main_of(R"(
    %z = stablehlo.constant dense<"0x0000803F"> : tensor<f32> loc("a"(#b))
    %0 = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0]
      : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>)",
                                     "%x: tensor<2xf32>") +
                             "}";
  REQUIRE(module_diagnostics(module).empty());
  for (std::size_t length = 0; length < module.size(); ++length) {
    CHECK(has_errors(module_diagnostics(module.substr(0, length))));
  }
}

TEST_CASE("recursion and endless nesting are refused") {
  CHECK(places_of(main_of("\n%0 = call @main() : () -> tensor<f32>\nreturn %0 : tensor<f32>")) ==
        Texts{"2:11 unsupported"});
  std::string nested = "func.func @main() {";
  for (int depth = 0; depth < 10'000; ++depth) {
    nested += R"("stablehlo.if"() ({)";
  }
  CHECK(codes_of(module_diagnostics(nested)) == Texts{"limit-exceeded"});
}

}  // namespace
}  // namespace ulpscope::testing
