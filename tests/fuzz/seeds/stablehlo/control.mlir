func.func private @twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.add %x, %x : tensor<4xf32> loc(#twice)
  return %0 : tensor<4xf32>
}
func.func @main(%x: tensor<4xf32>, %n: tensor<i32>) -> (tensor<f32>, tensor<4xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %y = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %z = func.call @twice(%y) : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %j, %z : tensor<i32>, tensor<4xf32>
  }
  %start = stablehlo.constant dense<1.5> : tensor<f32>
  %sum = stablehlo.reduce(%r#1 init: %start) applies stablehlo.add across dimensions = [0]
    : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %pick = "stablehlo.case"(%n) ({
    stablehlo.return %x : tensor<4xf32>
  }, {
    %w = stablehlo.constant dense_resource<w> : tensor<4xf32>
    stablehlo.return %w : tensor<4xf32>
  }) : (tensor<i32>) -> tensor<4xf32>
  return %sum, %pick : tensor<f32>, tensor<4xf32>
}
#twice = loc("block/twice")
{-# dialect_resources: { builtin: { w: "0x040000000000803F0000004000004040000080C0" } } #-}
