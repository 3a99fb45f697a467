#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "number/elementary.hpp"
#include "number/flags.hpp"
#include "tensor/blocks.hpp"
#include "tensor/operation.hpp"
#include "tensor/settings.hpp"
#include "tensor/tensor.hpp"

namespace ulpscope {

class Recording;
struct ScalarOperation;
struct ScalarStep;

/// Which code computes a result. The words and flags are the same either way.
enum class Path : std::uint8_t {
  /// SIMD lanes for the formats that fit them, and the exact scalar code for the rest.
  fastest,
  /// The exact scalar code alone: the definition that the lanes are tested against.
  exact,
};

/// What kernels compute with. Each method applies one rounded operation to whole tensors and
/// gathers the flags that it raises, so a kernel reads like its formula and is compiled once for
/// all formats. Operands have one element type, and broadcast against each other as in NumPy.
class Arithmetic {
 public:
  using ScalarFunction = std::function<Rounded(std::span<const Word>)>;
  /// It outlives its caller, and so owns all that it uses.
  using PieceFormula = std::function<Tensor(Arithmetic&, std::span<const Tensor> pieces)>;

  explicit Arithmetic(Path path = Path::fastest) : path_{path} {}
  /// With a recording, which must outlive it, each result is entered there.
  explicit Arithmetic(const ArithmeticSettings& settings, Path path = Path::fastest,
                      Recording* recording = nullptr)
      : settings_{settings}, path_{path}, recording_{recording} {}

  /// Work that was put off counts too, so this does whatever of it has never been done.
  [[nodiscard]] Flags flags() const;
  /// Whether `flags` has such work to do. Once the results have been read, it has none.
  [[nodiscard]] bool owes_flags() const;
  [[nodiscard]] bool is_recording() const { return recording_ != nullptr; }
  /// Whether it rounds stochastically, by each element's place in its tensor.
  [[nodiscard]] bool draws() const {
    return settings_.rounding.choice == RoundingRule::Choice::stochastic;
  }
  /// No work is spent on a flag that is raised, so a caller that wants none raises them all first.
  void raise(Flags flags) { flags_ |= flags; }

  Tensor apply(Operation operation, std::initializer_list<Tensor> operands);
  Tensor add(const Tensor& x, const Tensor& y) { return apply(Operation::add, {x, y}); }
  Tensor subtract(const Tensor& x, const Tensor& y) { return apply(Operation::subtract, {x, y}); }
  Tensor multiply(const Tensor& x, const Tensor& y) { return apply(Operation::multiply, {x, y}); }
  Tensor divide(const Tensor& x, const Tensor& y) { return apply(Operation::divide, {x, y}); }
  Tensor maximum(const Tensor& x, const Tensor& y) { return apply(Operation::maximum, {x, y}); }
  Tensor negate(const Tensor& x) { return apply(Operation::negate, {x}); }
  Tensor square_root(const Tensor& x) { return apply(Operation::square_root, {x}); }

  /// Correctly rounded.
  Tensor evaluate(scalar::Function function, const Tensor& x);
  Tensor exp(const Tensor& x) { return evaluate(scalar::Function::exp, x); }
  Tensor log(const Tensor& x) { return evaluate(scalar::Function::log, x); }

  /// A bool tensor. Comparisons raise no flag.
  Tensor compare(const Tensor& x, Comparison comparison, const Tensor& y);

  /// A direction other than the default wins over that of the settings. The cast of a deferred
  /// tensor is deferred.
  Tensor cast(const Tensor& x, const ElementType& type, Rounding rounding = Rounding::nearest_even);
  /// What overflows a float type, and an infinity, becomes its largest number.
  Tensor saturating_cast(const Tensor& x, const ElementType& type);

  /// Applies any function of up to three words.
  Tensor map(std::initializer_list<Tensor> operands, const ElementType& result_type,
             const ScalarFunction& function);

  /// Puts off an elementwise formula, which then runs on each piece as it is read. One operand at
  /// least is deferred. Draws are those of the whole tensor if the formula rounds only whole
  /// pieces.
  Tensor in_pieces(std::vector<Tensor> operands, const ElementType& type, PieceFormula formula);
  /// The same for operands of one shape, and a formula that gives any rows of the result from those
  /// of the operands. It gets a `multiple` of rows, or all that are left.
  Tensor in_rows(std::vector<Tensor> operands, const ElementType& type, Index multiple,
                 PieceFormula formula);

  /// Gives `result`, which was worked out from `x` element by element in some other way. A
  /// recording tells each element as the one step that `step_at` describes.
  Tensor as_one_step(const Tensor& x, const Tensor& result,
                     std::function<ScalarStep(Index)> step_at);

  /// Sums of products, as tensor/contraction.hpp defines them. The operands have the axes
  /// [batch..., row..., term...] and [batch..., column..., term...], and the result has
  /// [batch..., row..., column...]. A large deferred operand is read in panels.
  Tensor contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank, Index term_rank);
  /// The same on the matrix unit of the settings. The operands have its format, and the result is
  /// in float32.
  Tensor contract_on_device(const Tensor& lhs, const Tensor& rhs, Index batch_rank,
                            Index term_rank);

  /// Sums the last `axis_count` axes away: from +0, rounding at each step, and unless the settings
  /// say otherwise in row-major order.
  Tensor sum(const Tensor& x, Index axis_count = 1);

 private:
  class RowSupplier;

  /// It is given the key of the operation's draws, and may give an empty kernel.
  using KernelMaker = std::function<BlockKernel(std::uint64_t key)>;

  Tensor map(std::initializer_list<Tensor> operands, const ScalarOperation& operation,
             const RoundingRule& rule, const KernelMaker& make_kernel);
  Tensor cast(const Tensor& x, const ElementType& type, RoundingRule rule);
  Tensor contract(const Tensor& lhs, const Tensor& rhs, Index batch_rank, Index term_rank,
                  bool multiplies);
  /// The sums as their accumulator holds them.
  Tensor accumulate(const Tensor& lhs, const Tensor& rhs, Index batch_rank, Index term_rank,
                    bool multiplies, ArithmeticSettings settings);

  /// Each operation on tensors draws from a key of its own.
  std::uint64_t next_key();

  ArithmeticSettings settings_;
  Path path_;
  Recording* recording_ = nullptr;
  Flags flags_ = Flags::none;
  std::uint64_t operation_count_ = 0;
  /// The row-major index in a whole tensor of the first element of the piece being computed.
  std::uint64_t first_element_ = 0;
  /// Of the work that was put off.
  std::vector<std::shared_ptr<const Supplier>> owed_;
};

/// The scalar numerator / denominator in the element type of `like`, rounded once with no flag.
Tensor constant(const Tensor& like, std::uint64_t numerator, std::uint64_t denominator = 1);

}  // namespace ulpscope
