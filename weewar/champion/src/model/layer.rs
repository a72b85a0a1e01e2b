//! One layer of a network, and the arithmetic on it.
//!
//! Every sum is taken lane by lane in one fixed order and with no fused multiply-add, so the vector
//! instructions of any processor give the very same bits.

const LANES: usize = 8;

/// A matrix with a row for each input, and one more for the bias.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The length of a row.
    pub outputs: usize,
    /// Row after row.
    pub weights: Vec<f32>,
}

impl Layer {
    /// A layer of zeros.
    pub fn new(inputs: usize, outputs: usize) -> Self {
        Self { outputs, weights: vec![0.0; (inputs + 1) * outputs] }
    }

    /// The rows, with that of the bias.
    pub fn rows(&self) -> usize {
        self.weights.len() / self.outputs
    }

    /// The outputs for some inputs.
    #[inline(always)]
    pub fn apply<const N: usize>(&self, inputs: &[f32]) -> [f32; N] {
        let bias = self.weights.last_chunk().expect("a layer has a bias");
        self.add_to(*bias, inputs)
    }

    /// `sums` plus the weighted inputs, without the bias. Inputs that are left off count as 0.
    #[inline(always)]
    pub fn add_to<const N: usize>(&self, mut sums: [f32; N], inputs: &[f32]) -> [f32; N] {
        debug_assert_eq!(N, self.outputs);
        for (row, &input) in self.weights.as_chunks::<N>().0.iter().zip(inputs) {
            for lane in 0..N {
                sums[lane] += input * row[lane];
            }
        }
        sums
    }
}

/// Makes negative numbers 0.
#[inline(always)]
pub fn relu<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
    values
}

/// The sum of the products of two lists, whose lengths are whole numbers of vectors.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let half: [f32; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    (half[0] + half[2]) + (half[1] + half[3])
}

/// A list without the whole vectors of zeros at its end.
#[inline(always)]
pub fn trimmed(values: &[f32]) -> &[f32] {
    let is_used = |vector: &[f32; LANES]| vector.iter().fold(0, |all, it| all | it.to_bits()) != 0;
    let used = values.as_chunks().0.iter().rposition(is_used).map_or(0, |last| last + 1);
    &values[..used * LANES]
}
