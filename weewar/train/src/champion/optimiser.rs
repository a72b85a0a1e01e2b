//! The SOAP optimiser (Vyas and others, 2024): Adam, along the principal axes of each layer's gradients.
//!
//! Many features nearly repeat each other, and plain Adam is slow to learn from their differences.

use tempi_champion::model::{Layer, Model};

use super::gradient::add_scaled;

/// What is kept of the running means of the gradient, of its square, and of its covariances.
const MOMENTUM: f32 = 0.9;
const SQUARES: f32 = 0.98;
const COVARIANCES: f32 = 0.99;

/// The steps between two updates of the axes.
const AXES_EVERY: u32 = 16;

/// Along an axis with less than this share of the usual gradient, steps shrink with the gradient.
const DAMPING: f32 = 0.03;

/// How strongly each weight is drawn to 0, for each unit of the rate.
const DECAY: f32 = 0.01;

#[derive(Clone)]
struct Matrix {
    columns: usize,
    numbers: Vec<f32>,
}

impl Matrix {
    fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, numbers: vec![0.0; rows * columns] }
    }

    fn identity(size: usize) -> Self {
        let mut matrix = Self::zeros(size, size);
        matrix.numbers.iter_mut().step_by(size + 1).for_each(|number| *number = 1.0);
        matrix
    }

    fn rows(&self) -> usize {
        self.numbers.len() / self.columns
    }

    fn transposed(&self) -> Self {
        let column = |column| self.numbers.iter().skip(column).step_by(self.columns).copied();
        Self { columns: self.rows(), numbers: (0..self.columns).flat_map(column).collect() }
    }

    fn times(&self, other: &Self) -> Self {
        product(self, other)
    }

    fn blend(&mut self, kept: f32, new: &Self) {
        self.numbers
            .iter_mut()
            .zip(&new.numbers)
            .for_each(|(old, new)| *old += (1.0 - kept) * (new - *old));
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn product(left: &Matrix, right: &Matrix) -> Matrix {
    let mut product = Matrix::zeros(left.rows(), right.columns);
    for (sums, row) in
        product.numbers.chunks_mut(right.columns).zip(left.numbers.chunks(left.columns))
    {
        for (&scale, values) in row.iter().zip(right.numbers.chunks(right.columns)) {
            add_scaled(sums, scale, values);
        }
    }
    product
}

/// The covariance of a layer's gradients over its inputs or over its outputs, and its axes as rows.
struct Axes {
    covariance: Matrix,
    axes: Matrix,
}

impl Axes {
    fn new(size: usize) -> Self {
        Self { covariance: Matrix::zeros(size, size), axes: Matrix::identity(size) }
    }

    /// One step of the power method, with the rows then made orthonormal.
    fn update(&mut self) {
        let size = self.axes.columns;
        let trace: f32 = self.covariance.numbers.iter().step_by(size + 1).sum();
        let turned = self.axes.times(&self.covariance).numbers.into_iter().zip(&self.axes.numbers);
        // A little of the old axis stays, so that one along which nothing varies does not vanish.
        let mut rows: Vec<f64> =
            turned.map(|(new, old)| f64::from(new / (trace + 1e-20) + 1e-5 * old)).collect();
        let inner = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for index in 0..size {
            let (done, rest) = rows.split_at_mut(index * size);
            let row = &mut rest[..size];
            for earlier in done.chunks(size) {
                let overlap = inner(row, earlier);
                row.iter_mut().zip(earlier).for_each(|(number, other)| *number -= overlap * other);
            }
            let length = inner(row, row).sqrt().max(1e-30);
            row.iter_mut().for_each(|number| *number /= length);
        }
        // Numbers that are next to 0 would make the processor slow.
        let tidy = |number: f64| if number.abs() < 1e-9 { 0.0 } else { number as f32 };
        self.axes.numbers = rows.into_iter().map(tidy).collect();
    }
}

struct LayerState {
    mean: Matrix,
    /// Along the axes.
    squares: Matrix,
    inputs: Axes,
    outputs: Axes,
}

/// The running means for every layer of a model.
pub(super) struct Optimiser {
    layers: Vec<LayerState>,
}

impl Optimiser {
    pub fn new(model: &Model) -> Self {
        let state = |layer: &Layer| LayerState {
            mean: Matrix::zeros(layer.rows(), layer.outputs),
            squares: Matrix::zeros(layer.rows(), layer.outputs),
            inputs: Axes::new(layer.rows()),
            outputs: Axes::new(layer.outputs),
        };
        Self { layers: model.layers().map(state).collect() }
    }

    /// All that it keeps, for a checkpoint.
    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.layers.iter_mut().flat_map(|LayerState { mean, squares, inputs, outputs }| {
            let matrices = [
                mean,
                squares,
                &mut inputs.covariance,
                &mut inputs.axes,
                &mut outputs.covariance,
                &mut outputs.axes,
            ];
            matrices.into_iter().flat_map(|matrix| &mut matrix.numbers)
        })
    }

    /// Moves each weight up its gradient by about the rate of its layer. `step` counts from 0.
    pub fn step(
        &mut self,
        model: &mut Model,
        gradient: &Model,
        step: u32,
        rate: impl Fn(&str) -> f32,
    ) {
        let warmth = 1.0 - libm::powf(SQUARES, (step + 1) as f32);
        let layers =
            model.layers_mut().zip(gradient.layers()).zip(&mut self.layers).zip(Model::LAYERS);
        for (((layer, gradient), state), name) in layers {
            let gradient = Matrix { columns: gradient.outputs, numbers: gradient.weights.clone() };
            let flipped = gradient.transposed();
            state.inputs.covariance.blend(COVARIANCES, &gradient.times(&flipped));
            state.outputs.covariance.blend(COVARIANCES, &flipped.times(&gradient));
            if step < AXES_EVERY || step.is_multiple_of(AXES_EVERY) {
                state.inputs.update();
                state.outputs.update();
            }
            state.mean.blend(MOMENTUM, &gradient);
            let (left, right) = (&state.inputs.axes, state.outputs.axes.transposed());
            let [mut squares, mut change] =
                [&gradient, &state.mean].map(|it| left.times(it).times(&right));
            squares.numbers.iter_mut().for_each(|number| *number = *number * *number + 1e-20);
            state.squares.blend(SQUARES, &squares);
            let sizes = || state.squares.numbers.iter().map(|square| (square / warmth).sqrt());
            let floor = DAMPING * sizes().sum::<f32>() / squares.numbers.len() as f32;
            change
                .numbers
                .iter_mut()
                .zip(sizes())
                .for_each(|(change, size)| *change /= size + floor);
            let change = left.transposed().times(&change).times(&state.outputs.axes);
            let rate = rate(name);
            for (weight, change) in layer.weights.iter_mut().zip(change.numbers) {
                *weight += rate * (change - DECAY * *weight);
            }
        }
    }
}
