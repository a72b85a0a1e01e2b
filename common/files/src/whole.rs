//! Whole numbers as scripts and spreadsheets write them.

/// Past this a number with a point may have been rounded.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// The number in `3`, ` 3 `, `3.0` or `3e0`, if it is whole and fits the type.
pub fn parse<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let text = text.trim();
    let number = text.parse().ok().or_else(|| from_float(text.parse().ok()?))?;
    T::try_from(number).ok()
}

/// The same for a number that a parser has already read as a float.
pub fn from_float(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < LARGEST_EXACT).then_some(number as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_may_have_a_point() {
        for text in ["2912", " 2912\t", "2912.0", "2912.000", "2.912e3", "+2912"] {
            assert_eq!(parse(text), Some(2912_u16), "{text}");
        }
        for text in ["", "2912.5", "nan", "inf", "-1", "65536", "2,912"] {
            assert_eq!(parse::<u16>(text), None, "{text}");
        }
        assert_eq!(parse("9007199254740993"), Some(9_007_199_254_740_993_i64));
        assert_eq!(parse::<i64>("9007199254740993.0"), None);
    }
}
