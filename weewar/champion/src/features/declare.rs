//! How features are declared: once, as the named fields of a struct.

use tempi_rules::{Class, UnitKind};

/// A fixed number of named inputs to the model.
pub trait Features {
    /// How many numbers it is.
    const LEN: usize;

    /// Writes the numbers to the start of `out`.
    fn write(&self, out: &mut [f32]);

    /// Adds the name of each number, in the same order.
    fn name(path: &str, names: &mut Vec<String>);

    /// The name of each number.
    fn names() -> Vec<String> {
        let mut names = Vec::new();
        Self::name("", &mut names);
        names
    }

    /// The numbers, filled up with zeros.
    #[inline]
    fn padded<const N: usize>(&self) -> [f32; N] {
        const { assert!(Self::LEN <= N) };
        let mut out = [0.0; N];
        self.write(&mut out);
        out
    }
}

/// Declares a struct whose fields are features, and are named by their paths.
macro_rules! features {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        $visibility struct $name { $($(#[$about])* pub(super) $field: $type,)+ }

        impl $crate::features::Features for $name {
            const LEN: usize = 0 $(+ <$type>::LEN)+;

            #[inline(always)]
            fn write(&self, out: &mut [f32]) {
                let mut _filled = 0;
                $(self.$field.write(&mut out[_filled..]); _filled += <$type>::LEN;)+
            }

            fn name(path: &str, names: &mut Vec<String>) {
                $(<$type>::name(format!("{path}.{}", stringify!($field)).trim_start_matches('.'), names);)+
            }
        }
    };
}
pub(super) use features;

impl Features for f32 {
    const LEN: usize = 1;

    #[inline(always)]
    fn write(&self, out: &mut [f32]) {
        out[0] = *self;
    }

    fn name(path: &str, names: &mut Vec<String>) {
        names.push(path.into());
    }
}

impl Features for bool {
    const LEN: usize = 1;

    #[inline(always)]
    fn write(&self, out: &mut [f32]) {
        out[0] = f32::from(*self);
    }

    fn name(path: &str, names: &mut Vec<String>) {
        names.push(path.into());
    }
}

impl<T: Features, const N: usize> Features for [T; N] {
    const LEN: usize = N * T::LEN;

    #[inline(always)]
    fn write(&self, out: &mut [f32]) {
        self.iter().enumerate().for_each(|(place, it)| it.write(&mut out[place * T::LEN..]));
    }

    fn name(path: &str, names: &mut Vec<String>) {
        (1..=N).for_each(|place| T::name(&format!("{path}.{place}"), names));
    }
}

/// Declares that one of a list of named things is given as a 1 among zeros.
macro_rules! one_of {
    ($type:ty) => {
        impl Features for Option<$type> {
            const LEN: usize = <$type>::ALL.len();

            #[inline(always)]
            fn write(&self, out: &mut [f32]) {
                out[..Self::LEN].fill(0.0);
                self.iter().for_each(|it| out[it.index()] = 1.0);
            }

            fn name(path: &str, names: &mut Vec<String>) {
                let word = |it: $type| it.name().to_lowercase().replace(' ', "_");
                names.extend(<$type>::ALL.map(|it| format!("{path}.{}", word(it))));
            }
        }
    };
}
one_of!(UnitKind);
one_of!(Class);

/// Like `amount` while that is small, but never beyond 3 either way.
#[inline]
pub(super) fn bounded(amount: f32) -> f32 {
    3.0 * amount / (3.0 + amount.abs())
}

/// Like the logarithm of `a` over `b` while they are near each other, but never beyond 2 either way.
#[inline]
pub(super) fn ratio(a: f32, b: f32) -> f32 {
    2.0 * (a - b) / (a + b + 1e-6)
}

/// Turns, as a figure from 1.5 down to 0 that tells the near ones apart best.
#[inline]
pub(super) fn soon(turns: f32) -> f32 {
    4.5 / (3.0 + turns)
}

/// By how many turns `first` beats `second`, halved and within bounds.
#[inline]
pub(super) fn lead(first: f32, second: f32) -> f32 {
    0.5 * (second.min(30.0) - first.min(30.0)).clamp(-3.0, 3.0)
}
