// Losses of a classifier. Axis 1 runs through the classes.

#include "codecs/arrays/elementwise.hpp"
#include "codecs/onnx/operators/activations.hpp"
#include "codecs/onnx/operators/composition.hpp"
#include "codecs/onnx/operators/families.hpp"
#include "codecs/onnx/operators/indexing/indices.hpp"

namespace ulpscope::onnx {
namespace {

Value likelihood_loss(const Site& site, const Value& log_probabilities) {
  const Shape shape = log_probabilities.shape();
  const Shape samples = shape.at(shape.other_axes({1}));
  require_indices(site, site.input(1));
  if (site.input(1).shape() != samples) {
    site.refuse(codes::shape_mismatch, "of ", shape, " needs labels of the shape ", samples,
                ", but got ", site.input(1).shape());
  }
  Value labels = convert(site.input(1), int64);
  Value counts = broadcast(numbers(site.builder(), ElementType::boolean(), {1}, {}), samples);
  if (site.has("ignore_index")) {
    counts = compare(labels, "NE", integers(site.builder(), {site.integer("ignore_index")}, {}));
    labels = select(counts, labels, labels.number(0));
  }
  const Value picked = gather_elements(log_probabilities, 1, reshape(labels, shape.with(1, 1)));
  const Value zero = picked.number(0);
  Value losses = select(counts, -reshape(picked, samples), zero);
  Value shares = convert(counts, zero.element());
  if (const auto weights = site.optional_input(2)) {
    if (weights->shape() != Shape{shape[1]}) {
      site.refuse(codes::shape_mismatch, "needs a weight for each of ",
                  counted(shape[1], "class", "classes"), ", but got the shape ", weights->shape());
    }
    shares = select(counts, take(*weights, 0, labels), zero);
    losses = losses * shares;
  }
  const std::string reduction = site.choice("reduction", {"mean", "sum", "none"});
  if (reduction == "none") {
    return losses;
  }
  const auto total_of = [&](const Value& terms) {
    return reshape(sum(widened(terms), indices_below(samples.rank())), {});
  };
  const Value total = total_of(losses);
  return convert(reduction == "sum" ? total : total / total_of(shares), zero.element());
}

Results cross_entropy(const Site& site) {
  const Value log_probabilities = log_softmax(site.input_of_rank(0, 2), 1);
  return Values{likelihood_loss(site, log_probabilities), log_probabilities};
}

}  // namespace

Rules loss_rules() {
  const Schema schema{3, {{"ignore_index"}, {"reduction"}}};
  return {
      {"NegativeLogLikelihoodLoss",
       [](const Site& site) { return likelihood_loss(site, site.input_of_rank(0, 2)); }, schema},
      {"SoftmaxCrossEntropyLoss", cross_entropy, schema},
  };
}

}  // namespace ulpscope::onnx
