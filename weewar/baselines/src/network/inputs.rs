//! Putting figures into the form and range that a network takes.

/// Several lists of figures as one.
pub(crate) fn joined<const N: usize>(parts: &[&[f32]]) -> [f32; N] {
    let (mut all, mut filled) = ([0.0; N], 0);
    for part in parts {
        all[filled..filled + part.len()].copy_from_slice(part);
        filled += part.len();
    }
    assert_eq!(filled, N);
    all
}

#[inline]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// 1 at one place, and 0 at the others.
pub(crate) fn one_of<const N: usize>(place: usize) -> [f32; N] {
    std::array::from_fn(|index| f32::from(index == place))
}

/// Like the logarithm of `a` over `b` while they are near each other, but never beyond 2 either way.
pub(crate) fn balance(a: f32, b: f32) -> f32 {
    2.0 * (a - b) / (a + b).max(1e-6)
}

/// Turns, as a figure from 0 to 2 that tells the near ones apart best.
pub(crate) fn soon(turns: f32) -> f32 {
    6.0 / (3.0 + turns)
}

/// By how many turns `first` beats `second`, within bounds.
pub(crate) fn head_start(first: f32, second: f32) -> f32 {
    (second.min(30.0) - first.min(30.0)).clamp(-4.0, 4.0) / 2.0
}

/// Brings a choice that is so many logits behind near enough to be tried now and then.
pub(crate) fn shortfall(logits: f32) -> f32 {
    if logits < -4.0 { -4.0 - (-3.0 - logits).sqrt() + 1.0 } else { logits }
}
