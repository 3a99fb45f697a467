#include <array>

#include "tasks/results/results.hpp"

namespace ulpscope::results {

void describe(Fields<Diagnostic>& diagnostic) {
  constexpr std::array<std::string_view, 3> severities{"error", "warning", "note"};
  const auto place = [](Position Location::* edge, int Position::* number) {
    return [=](const Diagnostic& it) {
      return it.location ? std::optional{(*it.location).*edge.*number} : std::nullopt;
    };
  };
  diagnostic.name("Diagnostic");
  diagnostic.add_choice("severity", &Diagnostic::severity, severities);
  diagnostic.add(
      "code", [](auto& it) { return it.code.name; },
      "Stable across releases, unlike the wording of the message.");
  diagnostic.add("message", &Diagnostic::message);
  diagnostic.add("node", &Diagnostic::node);
  diagnostic.add(
      "line", place(&Location::begin, &Position::line),
      "Lines and columns count from 1, columns in UTF-16 code units. The end is exclusive.");
  diagnostic.add("column", place(&Location::begin, &Position::column));
  diagnostic.add("endLine", place(&Location::end, &Position::line));
  diagnostic.add("endColumn", place(&Location::end, &Position::column));
  diagnostic.add("expected", or_null(&Diagnostic::expected));
  diagnostic.add("found", or_null(&Diagnostic::found));
  diagnostic.add("fix", or_null(&Diagnostic::fix), "What would fix it, where that is evident.");
  diagnostic.add(
      "file", or_null(&Diagnostic::file),
      "The path of the file at fault, or null for the model itself. Lines and columns lie in it.");
}

void describe(Fields<File>& file) {
  file.name("SourceFile");
  file.add("path", &File::path,
           "For messages, and for matching the file to an input or to a model's external data.");
  file.add("bytes", [](auto& it) { return Bytes{it.bytes}; });
}

void describe(Fields<Recognition>& found) {
  constexpr std::array<std::string_view, 3> kinds{"model", "tensors", "other"};
  const auto kind = [](auto& it) { return it.is_model() ? 0 : (it.is_tensors() ? 1 : 2); };
  found.add_choice("kind", kind, kinds);
  found.add("isText", &Recognition::is_text,
            "Whether it is text of a kind that is worth showing in an editor.");
  found.add("description", &Recognition::description,
            R"(It reads on from "the file is", such as "a PyTorch checkpoint".)");
  found.add("advice", or_null(&Recognition::advice),
            "What to do with a file that is often taken for one that can be read.");
  found.add("isFormula", [](auto& it) { return it.format == FileFormat::formula; });
}

void describe(Fields<RecognisedFile>& file) {
  file.name("Recognition", "What a file is, by its content.");
  file.include(&RecognisedFile::found);
  file.add("isPlan", &RecognisedFile::is_plan,
           "Whether it calls itself the JSON form of a plan, whatever its kind.");
}

void describe(Fields<NamedTensor>& named) {
  named.add("name", or_null(&NamedTensor::name));
  named.add("tensor", in_own_type);
}

void describe(Fields<TensorFile>& file) { file.add("tensors", &TensorFile::tensors); }

void describe(Fields<TensorList::Entry>& entry) {
  entry.add("name", or_null(&TensorList::Entry::name));
  entry.add("shape", &TensorList::Entry::shape);
}

void describe(Fields<TensorList>& list) { list.add("tensors", &TensorList::tensors); }

void describe(Fields<StrippedModel>& model) {
  const auto data = [](auto& it) { return std::vector<Bytes>(it.data.begin(), it.data.end()); };
  model.name("StrippedModel");
  model.add("bytes", [](auto& it) { return Bytes{it.bytes}; });
  model.add(
      "data", data,
      "One for each file of external data. It is empty if the model reads none of that file.");
}

void describe(Fields<GivenInput>& input) {
  input.include([](auto& it) -> auto& { return std::get<File>(it.content); });
}

void describe(Fields<TensorFiles>& files) {
  files.add("inputs", &TensorFiles::inputs);
  files.add("weights", &TensorFiles::weights);
  files.add("observed", &TensorFiles::observed);
}

void describe(Fields<StrippedTensors>& stripped) {
  stripped.name(
      "StrippedTensors",
      "What is left of each file. One from which the model takes nothing is not among them.");
  stripped.include(&StrippedTensors::files);
  stripped.add("givesInputs", &StrippedTensors::gives_inputs, "Whether any input has a tensor.");
  stripped.add("hadStrayTensor", &StrippedTensors::had_stray_tensor,
               "Whether a tensor went unused while an input had none, which no limit lets pass.");
}

}  // namespace ulpscope::results
