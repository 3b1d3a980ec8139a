//! The gradient of an output with respect to the input planes, by a backward pass in floats.

use shogi::{Color, HAND_KINDS, Place};

use super::graph::{Activation, Graph, Layer, Operation, Shape, Step};
use super::import::import;
use super::layers::{self, combine, dot};
use crate::board::Board;
use crate::kernels::{Epilogue, Filter, Kernels, Workspace};
use crate::kind::Encoder;
use crate::planes::transposed;
use crate::{Error, Evaluation, Model, Precision, Query, SQUARES};

/// Which of the network's probabilities to differentiate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The chance of winning.
    Value,
    /// The chance of a mate, from the mate head.
    Mate,
    /// The prior of the query's move with this index, among the query's moves.
    Prior(usize),
}

/// A derivative for every input of one position.
#[derive(Clone)]
pub struct InputGradient {
    encoder: &'static Encoder,
    turn: Color,
    /// `[square][padded plane]`.
    map: Vec<f32>,
    /// By uniform plane, summed over the board.
    uniform: Vec<f32>,
}

impl InputGradient {
    /// The derivatives by each plane at a square; or by each plane that counts a kind in hand,
    /// summed over the board.
    pub fn at(&self, place: Place) -> &[f32] {
        match place {
            Place::Board(square) => {
                let first = self.encoder.layout.index(square, self.turn) * self.map.len() / SQUARES;
                &self.map[first..][..self.encoder.spatial_planes]
            }
            Place::Hand(color, kind) => {
                let kind = HAND_KINDS.iter().position(|&it| it == kind).expect("a kind in hand");
                &self.uniform[(self.encoder.hand_planes)(usize::from(color != self.turn), kind)]
            }
        }
    }
}

/// Runs a network forwards and backwards, for any graph that [`Native`](crate::Native) runs.
pub struct Differentiator {
    model: Model,
    kernels: Kernels,
    graph: Graph,
    /// The steps that some output depends on, in order.
    needed: Vec<NeededStep>,
}

struct NeededStep {
    index: usize,
    /// `None` unless the step is a convolution.
    filters: Option<Filters>,
}

struct Filters {
    forward: Filter,
    /// The transposed convolution, which passes a gradient from the output to the input.
    backward: Filter,
}

#[derive(Clone, Default)]
struct StepResult {
    before_activation: Vec<f32>,
    activated: Vec<f32>,
}

/// What a forward pass computed, by step.
type Tape = Vec<StepResult>;

fn filters(step: &Step, kernels: Kernels) -> Option<Filters> {
    let outputs = step.shape.width();
    let (taps, plain) = match &step.operation {
        Operation::Linear { layer: Layer::Convolution { taps }, weights, .. } => {
            (*taps, weights.clone())
        }
        Operation::Linear { layer: Layer::Stem, weights, .. } => {
            let planes = Shape::map(weights.len() / 9 / outputs).width();
            let mut plain = vec![0.0; 9 * planes * outputs];
            for (row, weights) in weights.chunks(outputs).enumerate() {
                let plane = row / 9;
                let tap = row % 9;
                plain[(tap * planes + plane) * outputs..][..outputs].copy_from_slice(weights);
            }
            (9, plain)
        }
        _ => return None,
    };
    let inputs = plain.len() / taps / outputs;
    let mut flipped = vec![0.0; plain.len()];
    for (index, &weight) in plain.iter().enumerate() {
        let tap = index / outputs / inputs;
        let input = index / outputs % inputs;
        let output = index % outputs;
        flipped[((taps - 1 - tap) * outputs + output) * inputs + input] = weight;
    }
    let filter = |plain, outputs| kernels.filter(plain, taps, outputs, Precision::Float32);
    Some(Filters { forward: filter(&plain, outputs), backward: filter(&flipped, inputs) })
}

/// Adds `cells` to `target`, which is as long or has fewer squares. If it has fewer, the cells of
/// several squares add to each of its own.
fn accumulate(target: &mut [f32], cells: impl Iterator<Item = f32>) {
    (0..target.len()).cycle().zip(cells).for_each(|(at, cell)| target[at] += cell);
}

impl Differentiator {
    /// Compiles `model`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] names an operator that it cannot run.
    pub fn new(model: &Model) -> Result<Self, Error> {
        let graph = import(model)?;
        let kernels = Kernels::fastest();
        let mut needed = Vec::new();
        for (index, last_reader) in graph.last_readers().into_iter().enumerate() {
            if last_reader.is_some() {
                needed.push(NeededStep { index, filters: filters(&graph.steps[index], kernels) });
            }
        }
        Ok(Self { model: model.clone(), kernels, graph, needed })
    }

    /// The mean gradient of `output` over one pass for each of `noises`, whose numbers are added
    /// to the inputs. One noise of zeros gives the plain gradient.
    ///
    /// # Errors
    /// The model has no such output.
    pub fn gradient(
        &self,
        query: &Query,
        output: Output,
        noises: impl Iterator<Item = impl FnMut() -> f32>,
    ) -> Result<InputGradient, Error> {
        let encoder = &self.model.kind.encoder;
        let spatial = encoder.spatial_planes;
        let width = self.input_width();
        let plain = self.input(&query.board);
        let noisy_inputs = noises.map(|mut noise| {
            let uniform_noise: Vec<f32> = (spatial..width).map(|_| noise()).collect();
            let mut input = Vec::with_capacity(plain.len());
            for _ in 0..SQUARES {
                input.extend((0..spatial).map(|_| noise()).chain(uniform_noise.iter().copied()));
            }
            combine(&mut input, &plain, |a, b| a + b);
            input
        });
        let map = self.mean_gradient(query, output, noisy_inputs)?;
        let over_the_board = |plane: usize| map.iter().skip(plane).step_by(width).sum();
        let uniform = (spatial..encoder.plane_count()).map(over_the_board).collect();
        Ok(InputGradient { encoder, turn: query.board.turn(), map, uniform })
    }

    /// The number of planes, with the padding.
    fn input_width(&self) -> usize {
        Shape::map(self.model.kind.encoder.plane_count()).width()
    }

    /// The planes of `board`, as `[square][padded plane]`.
    pub(super) fn input(&self, board: &Board) -> Vec<f32> {
        let width = self.input_width();
        let mut input = vec![0.0; SQUARES * width];
        let planes = self.model.kind.planes(board);
        planes.for_each(|plane, square, value| input[square * width + plane] = value);
        input
    }

    /// The mean gradient of `output` at `inputs`, which stand in for the planes of `query`.
    pub(super) fn mean_gradient(
        &self,
        query: &Query,
        output: Output,
        inputs: impl Iterator<Item = Vec<f32>>,
    ) -> Result<Vec<f32>, Error> {
        if output == Output::Mate && self.graph.mate.is_none() {
            return Err(Error::Model("the model has no mate head".into()));
        }
        let labels = self.model.encode(query).labels;
        let mut gradient = vec![0.0; SQUARES * self.input_width()];
        let mut passes = 0.0_f32;
        let mut work = Workspace::default();
        for input in inputs {
            let tape = self.forward(&input, &mut work);
            let slopes = self.output_slopes(&tape, query, &labels, output);
            self.backward(&tape, slopes, &mut gradient, &mut work);
            passes += 1.0;
        }
        gradient.iter_mut().for_each(|cell| *cell /= passes.max(1.0));
        Ok(gradient)
    }

    fn convolve(
        &self,
        filter: &Filter,
        input: &[f32],
        bias: &[f32],
        work: &mut Workspace,
    ) -> Vec<f32> {
        let mut output = vec![0.0; input.len() / filter.inputs() * bias.len()];
        let epilogue = Epilogue { bias, residual: None, floor: f32::NEG_INFINITY, prefetch: false };
        self.kernels.convolve(filter, input, epilogue, &mut output, work);
        output
    }

    fn forward(&self, input: &[f32], work: &mut Workspace) -> Tape {
        let mut tape: Tape = vec![Default::default(); self.graph.steps.len()];
        for NeededStep { index, filters } in &self.needed {
            let step = &self.graph.steps[*index];
            let [first, second] =
                [0, 1].map(|n| step.inputs.get(n).map_or(&[][..], |&at| &tape[at].activated));
            let shape = |n: usize| self.graph.steps[step.inputs[n]].shape;
            let count = step.shape.cells();
            let mut cells = vec![0.0; count];
            match (&step.operation, filters) {
                (Operation::Linear { layer: Layer::Stem, bias, .. }, Some(filters)) => {
                    cells = self.convolve(&filters.forward, input, bias, work);
                }
                (Operation::Linear { bias, .. }, Some(filters)) => {
                    cells = self.convolve(&filters.forward, first, bias, work);
                    for &addend in &step.inputs[1..] {
                        accumulate(
                            &mut cells,
                            tape[addend].activated.iter().copied().cycle().take(count),
                        );
                    }
                }
                (Operation::Linear { layer: Layer::Dense, weights, bias }, _) => {
                    cells.copy_from_slice(bias);
                    layers::dense(weights, shape(0), first, &mut cells, &mut Vec::new());
                }
                (simple, _) => simple.run_simple(first, second, shape, &mut cells),
            }
            let mut activated = cells.clone();
            step.activation.apply(self.kernels, &mut activated);
            tape[*index] = StepResult { before_activation: cells, activated };
        }
        tape
    }

    /// The start of a backward pass: the derivatives of `output` by each step's result, filled in
    /// only for the step that gives it.
    fn output_slopes(
        &self,
        tape: &Tape,
        query: &Query,
        labels: &[usize],
        output: Output,
    ) -> Vec<Vec<f32>> {
        let mut slopes: Vec<Vec<f32>> =
            tape.iter().map(|result| vec![0.0; result.activated.len()]).collect();
        let Output::Prior(chosen) = output else {
            if let (Output::Mate, Some(mate)) = (output, self.graph.mate) {
                slopes[mate][0] = 1.0;
            } else {
                let value = &self.model.kind.value;
                let calibration = &self.model.profile.calibration;
                let rate = value.win_rate(tape[self.graph.value].activated[0]);
                slopes[self.graph.value][0] =
                    calibration.slope(&query.board, rate) / (1.0 - value.loss);
            }
            return slopes;
        };
        let head = &self.graph.policy;
        let map = &tape[head.input].activated;
        let labels = labels.iter().copied();
        let logits = labels.clone().map(|label| head.logit(map, label)).collect();
        let priors = Evaluation { value: 0.0, mate: None, logits }.priors(1.0);
        let width = map.len() / SQUARES;
        for (index, label) in labels.enumerate() {
            let slope = priors[chosen] * (f32::from(index == chosen) - priors[index]);
            let target = &mut slopes[head.input][label % SQUARES * width..][..width];
            combine(target, &head.weights[label / SQUARES * width..], |sum, w| sum + slope * w);
        }
        slopes
    }

    /// Passes `slopes` back through every step, and adds the gradient of the inputs to `sum`.
    fn backward(
        &self,
        tape: &Tape,
        mut slopes: Vec<Vec<f32>>,
        sum: &mut Vec<f32>,
        work: &mut Workspace,
    ) {
        for NeededStep { index, filters } in self.needed.iter().rev() {
            let step = &self.graph.steps[*index];
            let mut slope = std::mem::take(&mut slopes[*index]);
            let StepResult { before_activation, activated } = &tape[*index];
            for ((slope, &x), &y) in slope.iter_mut().zip(before_activation).zip(activated) {
                *slope *= step.activation.derivative(x, y);
            }
            if slope.iter().all(|&slope| slope == 0.0) {
                continue;
            }
            let Some(filters) = filters else {
                self.backward_through_simple(step, tape, &slope, &mut slopes);
                continue;
            };
            let target = step.inputs.first().map_or(&mut *sum, |&input| &mut slopes[input]);
            let no_bias = vec![0.0; target.len() / step.shape.squares];
            let by_input = self.convolve(&filters.backward, &slope, &no_bias, work);
            combine(target, &by_input, |a, b| a + b);
            for &addend in step.inputs.iter().skip(1) {
                accumulate(&mut slopes[addend], slope.iter().copied());
            }
        }
    }

    /// Passes `slope` back through any step but a convolution.
    fn backward_through_simple(
        &self,
        step: &Step,
        tape: &Tape,
        slope: &[f32],
        slopes: &mut [Vec<f32>],
    ) {
        let first = step.inputs[0];
        let last = step.inputs[step.inputs.len() - 1];
        let shape = self.graph.steps[first].shape;
        let cells = slope.iter().copied();
        let times = |factors: &'_ [f32]| -> Vec<f32> {
            cells.clone().zip(factors.iter().cycle()).map(|(a, b)| a * b).collect()
        };
        match &step.operation {
            Operation::Linear { layer: Layer::Dense, weights, .. } => {
                for (row, weights) in weights.chunks(slope.len()).enumerate() {
                    slopes[first][row / shape.channels * shape.width() + row % shape.channels] +=
                        dot(weights, slope);
                }
            }
            Operation::Linear { weights, .. } => {
                accumulate(&mut slopes[first], times(weights).into_iter())
            }
            Operation::Offset(_) | Operation::Copy => accumulate(&mut slopes[first], cells),
            Operation::Add => {
                accumulate(&mut slopes[first], cells.clone());
                accumulate(&mut slopes[last], cells);
            }
            Operation::Multiply => {
                accumulate(&mut slopes[first], times(&tape[last].activated).into_iter());
                accumulate(&mut slopes[last], times(&tape[first].activated).into_iter());
            }
            Operation::Mean => {
                let share = cells.map(|slope| slope / shape.squares as f32);
                accumulate(&mut slopes[first], share.cycle().take(shape.cells()));
            }
            Operation::Maximum => {
                let values = &tape[first].activated;
                for (channel, slope) in cells.enumerate() {
                    let squares = (channel..values.len()).step_by(shape.width()).rev();
                    let top = squares.max_by(|&a, &b| values[a].total_cmp(&values[b]));
                    slopes[first][top.expect("a square")] += slope;
                }
            }
            Operation::StackColumns => {
                for (square, target) in slopes[first].chunks_mut(shape.width()).enumerate() {
                    combine(target, &slope[transposed(square) * shape.width()..], |a, b| a + b);
                }
            }
            Operation::Round { .. } => unreachable!("only a compiled program rounds"),
            Operation::Concatenate => {
                accumulate(&mut slopes[first], cells.clone().take(shape.channels));
                accumulate(&mut slopes[last], cells.take(step.shape.channels).skip(shape.channels));
            }
        }
    }
}

impl Activation {
    /// The slope at `x`, where the result is `y`.
    fn derivative(self, x: f32, y: f32) -> f32 {
        match self {
            Self::None => 1.0,
            Self::Relu => f32::from(x > 0.0),
            Self::Swish => y + (1.0 - y) / (1.0 + (-x).exp()),
            Self::Sigmoid => y * (1.0 - y),
            Self::Tanh => 1.0 - y * y,
        }
    }
}
