"""Written from core/tasks/results by `npm run declarations`. Do not edit."""

# ruff: noqa: E501
# fmt: off

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

# A node as its file names it: the id in an artifact, and a name in other formats.
NodeName: TypeAlias = int | str


class Record:
    """Any result, or part of one."""


@dataclass(frozen=True, kw_only=True)
class Diagnostic(Record):
    severity: Literal["error", "warning", "note"]
    code: str
    """Stable across releases, unlike the wording of the message."""
    message: str
    node: NodeName | None
    line: int | None
    """Lines and columns count from 1, columns in UTF-16 code units. The end is exclusive."""
    column: int | None
    end_line: int | None
    end_column: int | None
    expected: str | None
    found: str | None
    fix: str | None
    """What would fix it, where that is evident."""
    file: str | None
    """The path of the file at fault, or null for the model itself. Lines and columns lie in it."""


@dataclass(frozen=True, kw_only=True)
class Axis(Record):
    """It has a size, or else the name of a dynamic dimension."""
    size: int | None
    dimension: str | None


@dataclass(frozen=True, kw_only=True)
class DeclaredInput(Record):
    """An input as the file declares it."""
    name: NodeName
    type: str
    is_float: bool
    axes: Sequence[Axis] | None
    """Null where even their number is open."""


@dataclass(frozen=True, kw_only=True)
class ModelSummary(Record):
    status: Literal["invalid", "valid", "runnable", "unsupported"]
    """"valid" means that structure, shapes and types hold, but something stops a run."""
    diagnostics: Sequence[Diagnostic]
    """Errors make a model invalid, or unsupported if they only name what ulpscope lacks. What stops a valid model from running is a warning here."""
    run_remarks: Sequence[Diagnostic]
    """Those of the diagnostics that still hold once it has its inputs."""
    analysis_remarks: Sequence[Diagnostic]
    """Those of them that matter where plans are set side by side."""
    inputs: Sequence[NodeName]
    declared_inputs: Sequence[DeclaredInput]
    """An invalid model has none."""
    outputs: Sequence[NodeName]
    output_names: Sequence[str]
    """What the file calls each result, or else "output_0" and so on."""
    dimensions: Sequence[str]
    """Those that the model leaves open, such as "batch"."""
    external_files: Sequence[str]
    """The files in which the model keeps weights, by their paths from its own folder."""
    takes_weights: bool
    """Whether to load it again with its files of inputs, which may hold weights that it lacks. Otherwise its companions are its `externalFiles`."""
    default_budget: int
    """The most trials of a search that is given no budget."""


@dataclass(frozen=True, kw_only=True)
class NodeSummary(Record):
    """A node of the user's file."""
    name: NodeName
    kind: str
    label: str | None
    """The exporter's own name for the node, if it left one."""
    scope: str | None
    """The enclosing modules or functions, outermost first and joined by "/"."""
    module: str | None
    """Such as "encoder.block.1.wo". A plan can keep a module by this path."""
    source: str | None
    """Such as "model.py:12"."""
    code: str | None
    """The statement on that line."""
    description: str
    """Such as "MatMul in encoder.wo, model.py:12"."""
    parents: Sequence[NodeName]
    """Its operands. A loop, a conditional and the first call of a function also list their bodies' results."""
    shape: Sequence[int] | None
    """Null where the file does not say, or says something unreadable."""
    type: str | None
    """For people, such as "bfloat16", "int32" or "float8_e4m3fn"."""
    line: int | None
    column: int | None
    mention: str
    """The words by which findings speak of it."""
    weights: Sequence[str]
    """The names by which a plan keeps its own weights, such as "3.bias"."""
    unquantised: str | None = None
    """Of a quantiser, such as QuantizeLinear: the name to keep, to leave it out."""


@dataclass(frozen=True, kw_only=True)
class DimensionUse(Record):
    input: NodeName
    axis: int


@dataclass(frozen=True, kw_only=True)
class CheckedDimension(Record):
    name: str
    size: int | None
    """Null if no sizes were found at which the model runs."""
    assumed: bool
    """Whether nothing given settled it."""
    uses: Sequence[DimensionUse]


@dataclass(frozen=True, kw_only=True)
class Check(Record):
    ok: bool
    """Whether the model has no error."""
    status: Literal["invalid", "valid", "runnable", "unsupported"]
    """With whatever was given."""
    diagnostics: Sequence[Diagnostic]
    """Of the plan, the model and the inputs."""
    dimensions: Sequence[CheckedDimension]


@dataclass(frozen=True, kw_only=True)
class BinaryFormat(Record):
    kind: Literal["binary"]
    exponent_bits: int
    fraction_bits: int
    bias: int
    encoding: Literal["ieee", "finiteMaxNaN", "finiteUnsignedZero", "finite"]


@dataclass(frozen=True, kw_only=True)
class PlanRule(Record):
    """Gives the nodes that it matches a plan of their own."""
    name: str | None = None
    scope: str | None = None
    operator: str | None = None
    plan: str


@dataclass(frozen=True, kw_only=True)
class PlanRange(Record):
    """What calibration saw of one activation that a node multiplies."""
    name: str
    least: float
    greatest: float


@dataclass(frozen=True, kw_only=True)
class PlanParts(Record):
    """A plan in the shape of its JSON form."""
    plan: str
    """The full spelling."""
    nodes: Sequence[PlanRule]
    keep: Sequence[str]
    ranges: Sequence[PlanRange] | None = None


@dataclass(frozen=True, kw_only=True)
class InputSummary(Record):
    name: NodeName
    type: str
    shape: Sequence[int]
    """Of one sample."""
    source: Literal["given", "stored", "random"]
    detail: str | None
    """For people: where it was found, or how it was generated."""
    file: str | None
    """The path of the file in which it was found."""


@dataclass(frozen=True, kw_only=True)
class Dimension(Record):
    name: str
    size: int


@dataclass(frozen=True, kw_only=True)
class Calibration(Record):
    """A plan whose activations have fixed scales."""
    plan: str
    """The one to store: the full spelling, or the JSON form if the plan sets nodes apart."""
    json: str
    """The JSON form, for a file."""
    format: BinaryFormat | None
    """The format in which float tensors are stored, or null for the file's own types."""
    keep: Sequence[str]
    description: str
    """What the plan assumes, in a few words."""
    assumptions: Sequence[str]
    """The phrases of the description. The first is about the types."""
    title: str
    """The name of its preset, or else of its base."""
    telling_format: BinaryFormat | None
    """The one format to show for it: that of products, or of a narrow accumulator, or the stored one."""
    can_be_calibrated: bool
    """Whether its activations have scales that calibration can fix."""
    parts: PlanParts
    input_source: Literal["given", "stored", "random", "mixed"]
    """"mixed" means that some inputs were given and the rest are random."""
    inputs: Sequence[InputSummary]
    samples: int
    """How many times the model runs."""
    dimensions: Sequence[Dimension]
    assumed_dimensions: Sequence[str]
    """Those whose size no input and no entry of `dimensions` settled."""
    diagnostics: Sequence[Diagnostic]
    """Warnings and notes about the inputs."""


@dataclass(frozen=True, kw_only=True)
class RunNodeFlagsItem(Record):
    node: NodeName
    flags: Sequence[Literal["invalid", "divideByZero", "overflow", "underflow", "inexact"]]


@dataclass(frozen=True, kw_only=True)
class Run(Record):
    outputs: Sequence[np.ndarray]
    """Of all the samples, batched as the inputs were."""
    flags: Sequence[Literal["invalid", "divideByZero", "overflow", "underflow", "inexact"]]
    """Every flag that the run raised."""
    node_flags: Sequence[RunNodeFlagsItem]
    """The nodes that raised any flag, in the order of the file."""
    input_source: Literal["given", "stored", "random", "mixed"]
    """"mixed" means that some inputs were given and the rest are random."""
    inputs: Sequence[InputSummary]
    samples: int
    """How many times the model runs."""
    dimensions: Sequence[Dimension]
    assumed_dimensions: Sequence[str]
    """Those whose size no input and no entry of `dimensions` settled."""
    diagnostics: Sequence[Diagnostic]
    """Warnings and notes about the inputs."""


@dataclass(frozen=True, kw_only=True)
class Damage(Record):
    """What is furthest past its limit, or nearest to it."""
    kind: Literal["output", "sample", "channel", "scores", "decisions", "kl", "agreement", "cosine"]
    """The relative error of a whole output, of one sample or of one channel; the share of the probability that moves to other classes; or the share of decisions that change, near ties aside. With limits of their own: the KL divergence, 1 less the agreement, and 1 less the worst cosine similarity."""
    output: int
    """Its place among the model's outputs."""
    axis: int | None
    """Of a channel."""
    index: int | None
    """The channel or the sample, if it is of one."""
    error: float
    limit: float
    """The plan's limit, or the multiple of it that this kind is allowed."""
    message: str
    """Such as "sample 3 is off by 40%"."""


@dataclass(frozen=True, kw_only=True)
class Fix(Record):
    result: Literal["minimal", "sufficient", "unfinished", "impossible"]
    """The limit holds for `minimal`, where no one name can be dropped, and for `sufficient`, where the search ended early. It does not for `unfinished`, nor for `impossible`, where keeping everything does not do it."""
    ok: bool
    """Whether the limit holds."""
    message: str
    keep: Sequence[str]
    """Beyond what the plan kept already."""
    plan: str
    """With those kept."""
    relative_error: float
    """Of the worst output of the worst sample, from whole runs."""
    relative_error_before: float
    limit: float
    damage: Damage
    damage_before: Damage
    weight_bytes: float
    """Of the constants and weights in the file, each as it is stored, with any scales."""
    weight_bytes_before: float
    multiply_adds: float
    """Of products and convolutions, in one sample."""
    kept_multiply_adds: float
    trials: int
    input_source: Literal["given", "stored", "random", "mixed"]
    """"mixed" means that some inputs were given and the rest are random."""
    inputs: Sequence[InputSummary]
    samples: int
    """How many times the model runs."""
    dimensions: Sequence[Dimension]
    assumed_dimensions: Sequence[str]
    """Those whose size no input and no entry of `dimensions` settled."""
    diagnostics: Sequence[Diagnostic]
    """Warnings and notes about the inputs."""


@dataclass(frozen=True, kw_only=True)
class TunedWeight(Record):
    """Weights that one node reads take a format together."""
    name: str
    """Its own, or else that of the module that reads it."""
    count: int
    nodes: Sequence[NodeName]
    """The products and lookups that read it."""
    bytes: Sequence[float]
    """In each of the formats."""


@dataclass(frozen=True, kw_only=True)
class Reading(Record):
    amount: float
    """The relative error, the KL divergence, the share of decisions that change, or 1 less the worst row's cosine similarity. It is infinite if the run breaks."""
    relative_error: float
    damage: Damage


@dataclass(frozen=True, kw_only=True)
class SizePoint(Record):
    """One choice of formats, run whole on the samples of the search."""
    plan: str
    weight_bytes: float
    """Of all constants and weights, with their scales."""
    choices: Sequence[int]
    """For each weight, its place among the formats."""
    amount: float
    """The relative error, the KL divergence, the share of decisions that change, or 1 less the worst row's cosine similarity. It is infinite if the run breaks."""
    relative_error: float
    damage: Damage
    held_back: Reading | None
    """Null unless it was run on the samples held back."""
    within_limit: bool
    """On all the samples that it was run on."""


@dataclass(frozen=True, kw_only=True)
class Headroom(Record):
    node: NodeName
    format: str
    largest: float
    bits: float
    """How many times that could double."""


@dataclass(frozen=True, kw_only=True)
class WeightTuning(Record):
    result: Literal["complete", "sufficient", "unfinished", "impossible"]
    """There is an answer for `complete`, and for `sufficient`, where the search ended early."""
    ok: bool
    """Whether there is an answer."""
    why_no_answer: str | None
    """With what to try."""
    plan: str | None
    weight_bytes: float | None
    """Of all constants and weights, with their scales."""
    weight_bytes_before: float
    least_weight_bytes: float
    """With each weight in its smallest format."""
    max_bytes: float | None
    """The size asked for in place of a limit."""
    measure: Literal["output", "sample", "channel", "scores", "decisions", "kl", "agreement", "cosine"]
    """What the amounts are of: `output`, `kl`, `agreement` or `cosine`."""
    limit: float | None
    """On the amount."""
    limit_text: str | None
    """All the limits, as they stand in a sentence."""
    formats: Sequence[str]
    weights: Sequence[TunedWeight]
    """In the order computed."""
    points: Sequence[SizePoint]
    """In the order tried."""
    best: int | None
    """The answer's place among the points."""
    searched_samples: int
    held_back_samples: int
    headroom: Headroom | None
    """Of the tightest node with less range than float32, if the answer has one. It is found last."""
    trials: int
    expected_trials: int
    input_source: Literal["given", "stored", "random", "mixed"]
    """"mixed" means that some inputs were given and the rest are random."""
    inputs: Sequence[InputSummary]
    samples: int
    """How many times the model runs."""
    dimensions: Sequence[Dimension]
    assumed_dimensions: Sequence[str]
    """Those whose size no input and no entry of `dimensions` settled."""
    diagnostics: Sequence[Diagnostic]
    """Warnings and notes about the inputs."""


@dataclass(frozen=True, kw_only=True)
class Effect(Record):
    """What one run does to the outputs, by the measure of the ranking."""
    value: float | None
    """Of the worst output. Null if the run was stopped."""
    harm: float
    """The same on a scale that is 0 for the reference and grows as the outputs worsen. A stop or a NaN makes it infinite."""
    relative_error: float
    """The largest of the outputs' errors."""


@dataclass(frozen=True, kw_only=True)
class LayerSensitivity(Record):
    """With this layer alone under the plan."""
    name: str
    """Its module's path. Where it has none, or shares it with another layer, its main node's name."""
    block: str
    """The module that it is grouped under, such as "transformer.h.3". It may be empty."""
    position: int
    """Among the layers, in the order computed."""
    main_node: NodeName
    """Its product or its quantiser, or else its first node."""
    nodes: Sequence[NodeName]
    """Those that the plan lowers."""
    weight_count: int
    """How many numbers the weights of its products hold."""
    value: float | None
    """Of the worst output. Null if the run was stopped."""
    harm: float
    """The same on a scale that is 0 for the reference and grows as the outputs worsen. A stop or a NaN makes it infinite."""
    relative_error: float
    """The largest of the outputs' errors."""


@dataclass(frozen=True, kw_only=True)
class Sensitivity(Record):
    plan: str
    measure: Literal["error", "kl", "agreement", "cosine", "snr", "perplexity", "accuracy"]
    reference_value: float | None
    """The reference's own perplexity or accuracy. Null for other measures."""
    whole: Effect
    """With all that the plan lowers."""
    floor: Effect
    """With nothing lowered."""
    layers: Sequence[LayerSensitivity]
    """Those tried, the most harmful first."""
    layer_count: int
    """How many the plan lowers. It is more than were tried if the ranking ended early."""
    input_source: Literal["given", "stored", "random", "mixed"]
    """"mixed" means that some inputs were given and the rest are random."""
    inputs: Sequence[InputSummary]
    samples: int
    """How many times the model runs."""
    dimensions: Sequence[Dimension]
    assumed_dimensions: Sequence[str]
    """Those whose size no input and no entry of `dimensions` settled."""
    diagnostics: Sequence[Diagnostic]
    """Warnings and notes about the inputs."""


@dataclass(frozen=True, kw_only=True)
class Decisions(Record):
    """The top class of each row of scores, or each element of an integer or bool output."""
    count: int
    changed: int
    near_ties: int
    """Those of the changed that were all but tied in the reference."""


@dataclass(frozen=True, kw_only=True)
class NextTokensChoicesItem(Record):
    token: int
    probability: float


@dataclass(frozen=True, kw_only=True)
class NextTokens(Record):
    """How a language model would go on with one line."""
    sample: int
    context: Sequence[int]
    """The ids of the line's last few tokens."""
    choices: Sequence[NextTokensChoicesItem]
    """The likeliest first. Empty if a score is NaN."""


@dataclass(frozen=True, kw_only=True)
class OutputComparison(Record):
    tensor: np.ndarray
    """Of all the samples, batched as the inputs were."""
    kind: Literal["scores", "embeddings", "sound", "picture", "values", "classes"]
    """What it was said to be, or else what it looks like."""
    finite: bool
    """Whether every element of the tensor is finite."""
    relative_error: float
    """The L2 norm of the difference over that of the reference. Places where both hold NaN or the same infinity are left out, and any other NaN or infinity makes the error infinite."""
    largest_error: float
    largest_ulps: float | None
    """In units of the last place that the output's format has at the reference. Null for integers."""
    correct_digits: float
    """-log10 of the relative error, and at least 0."""
    verdict: Literal["within", "usual", "over", "not-finite", "refused", "unmeasured", "diverged", "unquantised"]
    """Only `within` is an approval. `usual` is over a limit that nobody gave, but no further than is usual for the format. `unmeasured` is within it, but on random inputs that stood in for given ones. `diverged` changes a shape, a branch or a count, and has no outputs. `unquantised` is within the limit, but its `weights=` or `operands=` found nothing to quantise."""
    verdict_text: str
    """Such as "over 0.01, as is usual for the format"."""
    against_limit: str
    """Such as "over 0.01" or "meets cosine 0.99", whatever else the verdict says."""
    damage: Damage
    hidden_damage: str | None
    """A sentence on what neither the error nor the cause shows: damage to a part, and changed decisions."""
    decisions: Decisions | None
    """Null for floats that do not look like scores."""
    top_agreement: float | None
    """The share of the decisions that are the reference's."""
    accuracy: float | None
    """The share of rows whose class is the label, or a causal language model's next token. Null without either."""
    perplexity: float | None
    """Of scores, by the same labels or tokens."""
    kl: float | None
    """The mean over the rows of KL(reference ‖ this), in nats. Null unless they are scores, or it has a limit."""
    cosine: float | None
    """The mean cosine similarity of the rows. Null unless they are embeddings, or it has a limit."""
    least_cosine: float | None
    """That of the worst row."""
    snr: float | None
    """The signal-to-noise ratio in decibels. Null unless it is sound or a picture."""
    next_tokens: Sequence[NextTokens]
    """For the first three lines that a causal language model was given."""


@dataclass(frozen=True, kw_only=True)
class ComparisonReference(Record):
    plan: str
    finite: bool
    outputs: Sequence[OutputComparison]


@dataclass(frozen=True, kw_only=True)
class Provenance(Record):
    """Where a node comes from, as far as its exporter says. A constant that the exporter only numbered has the place of the first node that reads it."""
    module: str | None
    """Such as "encoder.block.1.wo". A plan can keep a module by this path."""
    source: str | None
    """Such as "model.py:12"."""
    code: str | None
    """The statement on that line."""


@dataclass(frozen=True, kw_only=True)
class CauseRunnersUpItem(Record):
    name: NodeName
    effect: float


@dataclass(frozen=True, kw_only=True)
class Story(Record):
    """One of the usual ways in which a format ruins a result."""
    kind: Literal["choices", "build-up", "long-sum", "phase", "cancellation", "outlier", "margin", "squares", "mask", "scores", "exponential", "activations"]
    name: NodeName
    """Where it happens, which may be after the cause."""
    message: str
    remedy: str
    """What to change in the model's own code."""
    count: int | None
    """Of flipped choices, iterations, terms or outlier channels."""
    total: int | None
    """Of choices or channels."""
    magnitude: float | None
    """Of the phase, the numbers subtracted, the rounded constant, or else the largest value."""
    ratio: float | None
    """How many times the error grows, the numbers are their difference, the outlier is a usual channel, or the values are the format's largest."""
    axis: int | None
    channel: int | None
    """The largest outlier."""


@dataclass(frozen=True, kw_only=True)
class Iteration(Record):
    loop: NodeName
    number: int
    """From 0."""


@dataclass(frozen=True, kw_only=True)
class Change(Record):
    """What a plan decides otherwise than the reference."""
    name: NodeName
    """The node that decides."""
    decides: Literal["shape", "count", "branch", "iterations", "exit"]
    """Dimensions or bounds that it is given, how many elements it selects, its branch, the most iterations that it makes, or when it ends."""
    expected: str
    """The reference's, such as "5", "[2, 3]" or "true". An exit counts iterations."""
    found: str
    """The plan's. Of a loop that goes on it is "more than 5"."""
    iterations: Sequence[Iteration]
    """The outermost loop first."""


@dataclass(frozen=True, kw_only=True)
class Plan(Record):
    plan: str
    """The one to store: the full spelling, or the JSON form if the plan sets nodes apart."""
    json: str
    """The JSON form, for a file."""
    format: BinaryFormat | None
    """The format in which float tensors are stored, or null for the file's own types."""
    keep: Sequence[str]
    description: str
    """What the plan assumes, in a few words."""
    assumptions: Sequence[str]
    """The phrases of the description. The first is about the types."""
    title: str
    """The name of its preset, or else of its base."""
    telling_format: BinaryFormat | None
    """The one format to show for it: that of products, or of a narrow accumulator, or the stored one."""
    can_be_calibrated: bool
    """Whether its activations have scales that calibration can fix."""
    parts: PlanParts


@dataclass(frozen=True, kw_only=True)
class Cause(Record):
    """Why a plan misses its limit."""
    kind: Literal["overflow", "underflow", "invalid", "precision", "refused", "spread", "weights", "diverged", "accumulator"]
    name: NodeName | None
    """Null where the error is spread, or lies in the stored weights."""
    operator: str | None
    place: Provenance | None
    message: str
    """Names stand in backticks."""
    shows_in: NodeName | None
    """The first later node at which the damage can be seen."""
    affected: Sequence[NodeName]
    """The later nodes whose error passes the limit."""
    runners_up: Sequence[CauseRunnersUpItem]
    """Other nodes that the search found, the worst first, each with the error that it alone gives."""
    effect: float | None
    """The error that the node alone gives, if that was measured."""
    accomplices: Sequence[NodeName]
    """Those that must be spared with it."""
    error_if_spared: float | None
    """What is left when they are."""
    story: Story | None
    change: Change | None
    """Null unless the kind is `diverged`."""
    iterations: Sequence[Iteration]
    """Where the node lies in loops: when it first leaves its range, or else makes its greatest error. The outermost loop is first."""
    promoted: Plan | None
    """The fix where the kind is `accumulator`: the plan with its device's sums promoted."""
    runs: int
    """How many runs of the model the search took."""


@dataclass(frozen=True, kw_only=True)
class RangeUse(Record):
    """How values sit in the range of their format."""
    format: BinaryFormat
    """For integers and NF4, the format in which the values are scaled."""
    type: str
    """What they round to."""
    count: int
    overflowed: int
    """Past the largest number, and stored as an infinity or a NaN."""
    saturated: int
    """Past the largest number, and stored as that."""
    zeroed: int
    subnormal: int
    largest: float
    """The largest finite magnitude before rounding."""
    headroom: float | None
    """How many times that could double before it overflows. Null if all values are zero, and for integers and NF4."""


@dataclass(frozen=True, kw_only=True)
class NodeComparisonExponents(Record):
    first: int
    counts: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class NodeComparison(Record):
    name: NodeName
    type: str
    """As the plan stores it."""
    error: float
    """The error that it has, against the reference run."""
    error_made: float
    """The error that it made, against the reference arithmetic on the same operands."""
    flags: Sequence[Literal["invalid", "divideByZero", "overflow", "underflow", "inexact"]]
    not_finite: int
    """How many of its values differ from the reference by a NaN or an infinity."""
    range: RangeUse | None
    """Null unless the result is a float."""
    operand_range: RangeUse | None
    """Of its own weights, and of quantised operands once they are scaled."""
    exponents: NodeComparisonExponents
    """Before rounding, `counts[i]` values lie from 2^(first + i) up to the next power of two."""


@dataclass(frozen=True, kw_only=True)
class MeasuredNodes(Record):
    """The nodes as they were measured for a cause or a warning."""
    nodes: Sequence[NodeComparison]
    sample: int | None
    """Null if they are of all the samples."""


@dataclass(frozen=True, kw_only=True)
class PlanComparison(Record):
    plan: str
    """In its full spelling."""
    description: str
    finite: bool
    relative_error: float
    """The largest of the outputs' errors, against the reference."""
    limit: float
    """On the error. It is infinite where only other measures were given limits."""
    verdict: Literal["within", "usual", "over", "not-finite", "refused", "unmeasured", "diverged", "unquantised"]
    """Only `within` is an approval. `usual` is over a limit that nobody gave, but no further than is usual for the format. `unmeasured` is within it, but on random inputs that stood in for given ones. `diverged` changes a shape, a branch or a count, and has no outputs. `unquantised` is within the limit, but its `weights=` or `operands=` found nothing to quantise."""
    verdict_text: str
    """Such as "over 0.01, as is usual for the format"."""
    against_limit: str
    """Such as "over 0.01" or "meets cosine 0.99", whatever else the verdict says."""
    damage: Damage
    hidden_damage: str | None
    """A sentence on what neither the error nor the cause shows: damage to a part, and changed decisions."""
    within_limit: bool
    """Whether the verdict is `within`."""
    cause: Cause | None
    """Null for an error that is within the limit or usual, and if the reference is not finite."""
    warnings: Sequence[Diagnostic]
    warnings_beside_cause: Sequence[Diagnostic]
    """The same, less any of which the cause tells as much."""
    may_overflow: bool | None = None
    """Present if `findOverflows` was false, and might have added a warning."""
    outputs: Sequence[OutputComparison]
    """Empty if the run was refused."""
    nodes: Sequence[NodeComparison]
    """The nodes that have a value in the run, in the order of the file. Empty without `measureNodes`."""
    measured: MeasuredNodes | None = None
    """Only in Python, where a notebook plots them."""


@dataclass(frozen=True, kw_only=True)
class ObservedComparison(Record):
    finite: bool
    relative_error: float
    """The largest of the outputs' errors, against the reference."""
    limit: float
    """On the error. It is infinite where only other measures were given limits."""
    verdict: Literal["within", "usual", "over", "not-finite", "refused", "unmeasured", "diverged", "unquantised"]
    """Only `within` is an approval. `usual` is over a limit that nobody gave, but no further than is usual for the format. `unmeasured` is within it, but on random inputs that stood in for given ones. `diverged` changes a shape, a branch or a count, and has no outputs. `unquantised` is within the limit, but its `weights=` or `operands=` found nothing to quantise."""
    verdict_text: str
    """Such as "over 0.01, as is usual for the format"."""
    against_limit: str
    """Such as "over 0.01" or "meets cosine 0.99", whatever else the verdict says."""
    damage: Damage
    hidden_damage: str | None
    """A sentence on what neither the error nor the cause shows: damage to a part, and changed decisions."""
    within_limit: bool
    """Whether the verdict is `within`."""
    outputs: Sequence[OutputComparison]
    distances: Sequence[float]
    """The error against each plan."""
    closest: int | None
    """The place in `plans` of the least of those."""
    message: str
    """Unless it was given names, it speaks of "plan 1", "plan 2" and so on."""
    named: int | None
    """The place in `plans` of the one that it speaks of."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Record):
    """An error is relative, in the L2 norm, and is infinite where a NaN or an infinity stands in place of a number."""
    ok: bool
    """False if a plan, or the observed outputs that were given, miss a given limit."""
    reference: ComparisonReference
    plans: Sequence[PlanComparison]
    observed: ObservedComparison | None
    """Those given, or else an artifact's `reference_outputs` if it runs on its own arguments."""
    input_source: Literal["given", "stored", "random", "mixed"]
    """"mixed" means that some inputs were given and the rest are random."""
    inputs: Sequence[InputSummary]
    samples: int
    """How many times the model runs."""
    dimensions: Sequence[Dimension]
    assumed_dimensions: Sequence[str]
    """Those whose size no input and no entry of `dimensions` settled."""
    diagnostics: Sequence[Diagnostic]
    """Warnings and notes about the inputs."""


@dataclass(frozen=True, kw_only=True)
class SumCandidate(Record):
    sums: str
    """Such as "H100" or "pairwise sums"."""
    plan: str
    """The one to store: the full spelling, or the JSON form if the plan sets nodes apart."""
    json: str
    """The JSON form, for a file."""
    format: BinaryFormat | None
    """The format in which float tensors are stored, or null for the file's own types."""
    keep: Sequence[str]
    description: str
    """What the plan assumes, in a few words."""
    assumptions: Sequence[str]
    """The phrases of the description. The first is about the types."""
    title: str
    """The name of its preset, or else of its base."""
    telling_format: BinaryFormat | None
    """The one format to show for it: that of products, or of a narrow accumulator, or the stored one."""
    can_be_calibrated: bool
    """Whether its activations have scales that calibration can fix."""
    parts: PlanParts


@dataclass(frozen=True, kw_only=True)
class SumMatch(Record):
    """Ways to sum that the observed outputs cannot tell apart."""
    candidates: Sequence[SumCandidate]
    names: str
    """Such as "H100 or B200"."""
    equal: int
    """How many of their values are the observed ones."""
    distance: float


@dataclass(frozen=True, kw_only=True)
class SumMatches(Record):
    message: str
    matches: Sequence[SumMatch]
    """The best first. Empty if nothing comes near the observed outputs."""
    count: int
    """Of the observed values."""
    tried: int
    """How many devices and orders were tried."""
