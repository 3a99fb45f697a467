// Each function of the module: a request goes to the core, and its result comes back as a tree.
// A call reads its model afresh and keeps nothing, so any number may run at once.

#include <nanobind/stl/string.h>

#include "analysis/stops.hpp"
#include "codecs/tensors/writer.hpp"
#include "tasks/requests.hpp"
#include "threads.hpp"
#include "values.hpp"

namespace ulpscope::python {
namespace {

using Request = const Value&;

template <class Result>
nb::object answer(const Result& result) {
  return to_python(results::tree_of(result));
}

/// The model of a request. Parameters can change shapes and loops, so a formula is lowered again.
class Subject {
 public:
  explicit Subject(Request request)
      : model_{request["model"].file()},
        companions_{requests::files(request["companions"])},
        settings_{requests::parameters(request)} {}

  const Source& read_as_written() {
    source_ = read_model(model_, companions_);
    return *source_;
  }

  const Source& read() {
    const Source& written = read_as_written();
    adjusted_ = settings_.empty() ? nullptr : formula::with_settings(written, settings_);
    return adjusted_ ? *adjusted_ : written;
  }

 private:
  File model_;
  std::vector<File> companions_;
  formula::Settings settings_;
  std::unique_ptr<Source> source_;
  std::unique_ptr<Source> adjusted_;
};

/// Without the GIL, on the request's threads. A signal's handler, or "onPoll", stops it by raising.
template <class Work>
decltype(auto) in_the_open(Request request, Work work) {
  const Index count = requests::natural(request["threads"], "threads", 1024);
  const auto on_poll = [listener = request["onPoll"]] {
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error{};
    }
    if (listener.is_set()) {
      std::ignore = listener.tell({});
    }
  };
  const nb::gil_scoped_release released;
  Threads threads{static_cast<std::size_t>(std::max<Index>(count, 1)), on_poll};
  return work();
}

/// `parse` gives a tuple of what `task` takes after the source.
template <class Parse, class Task>
void expose(nb::module_& module, const char* name, Parse parse, Task task) {
  module.def(name, [=](const nb::dict& given) {
    const Value request{given};
    Subject subject{request};
    const auto arguments = parse(request);
    return answer(in_the_open(request, [&] {
      return std::apply([&](const auto&... each) { return task(subject.read(), each...); },
                        arguments);
    }));
  });
}

/// For a task that takes one argument after the source.
template <class Argument>
auto only(Argument (*parse)(Request)) {
  return [parse](Request request) { return std::tuple{parse(request)}; };
}

auto inputs_and_plan(Request request) {
  return std::tuple{requests::inputs(request), requests::plan(request)};
}

CompareRequest comparison_with_inputs(Request request) {
  CompareRequest comparison = requests::comparison(request);
  comparison.inputs = requests::inputs(request);
  return comparison;
}

Outcome<SumMatches> match_sums_of(const Source& source, const CompareRequest& request) {
  return Study::open(source, request.inputs, request.measure).and_then([&](Study study) {
    return match_sums(study, request);
  });
}

nb::object describe_model(const nb::dict& given) {
  const Value request{given};
  Subject subject{request};
  const Source& source = in_the_open(request, [&]() -> const Source& { return subject.read(); });
  return nb::make_tuple(answer(source), answer(default_plan(source)),
                        answer(default_plans(*source.model().origins)));
}

nb::object check_request(const nb::dict& given) {
  const Value request{given};
  Subject subject{request};
  const CheckRequest asked = requests::checking(request);
  return answer(
      in_the_open(request, [&] { return check_model(subject.read_as_written(), asked); }));
}

void expose_models(nb::module_& module) {
  module.def("describe", describe_model);
  expose(module, "prepare", only(requests::inputs<Value>), preview);
  module.def("check", check_request);
  expose(module, "calibrate", inputs_and_plan, calibrate);
  expose(module, "run", inputs_and_plan, run_model);
  expose(module, "compare", only(comparison_with_inputs), compare_model);
  expose(module, "match_sums", only(comparison_with_inputs), match_sums_of);
  expose(module, "tune", only(requests::tuning<Value>), tune_model);
  expose(module, "tune_weights", only(requests::weight_tuning<Value>),
         weight_formats::choose_formats);
  expose(module, "sensitivity", only(requests::sensitivity<Value>), rank_layers);
  expose(module, "export_onnx", only(requests::onnx_file<Value>), export_onnx);
  const auto node_of_run = [](Request request) {
    return std::tuple{requests::inspection(request), request["node"].string()};
  };
  expose(module, "node_value", node_of_run, node_value);
  const auto conversion = [](Request request) {
    return std::tuple_cat(inputs_and_plan(request),
                          std::tuple{request["to"].string(), requests::texts(request["outputs"])});
  };
  expose(module, "convert", conversion, convert_model);
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const ArgumentError& wrong_call) {
    PyErr_SetString(PyExc_ValueError, wrong_call.what());
  } catch (const Fault& fault) {
    const Diagnostic& reason = fault.diagnostic;
    PyErr_SetString(reason.code == codes::out_of_memory ? PyExc_MemoryError : PyExc_RuntimeError,
                    reason.message.c_str());
  }
}

}  // namespace
}  // namespace ulpscope::python

NB_MODULE(_core, module) {
  using namespace ulpscope;
  using namespace ulpscope::python;
  // A report that a notebook still holds at its end is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  expose_tensor(module);
  expose_models(module);
  module.def("recognise",
             [](const nb::dict& file) { return answer(recognise_file(Value{file}.file())); });
  module.def("find_unsafe_link", [](const std::string& location, const nb::dict& real) {
    return answer(onnx::find_unsafe_link(location, requests::real_paths(Value{real})));
  });
  module.def("match_observed", [](const nb::list& plans) {
    return answer(match_observed(requests::plan_distances(Value{plans})));
  });
  module.def("parse_plan",
             [](const nb::dict& request) { return answer(requests::plan(Value{request})); });
  module.def("write_tensors", [](const nb::list& tensors, const std::string& format) {
    const Threads usual_environment{1, [] {}};
    const std::string bytes = write_tensors(requests::named_tensors(Value{tensors}), format);
    return nb::bytes{bytes.data(), bytes.size()};
  });
}
