//! Single settings, and mistakes in them.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use toml::{Spanned, Value};

/// Values are taken as they come and checked by hand, since serde's own errors would quote them.
pub(super) type Setting = Option<Spanned<Value>>;

/// What is wrong, and at which bytes of the text.
pub(super) struct Mistake(pub Option<Range<usize>>, pub String);

pub(super) fn at<T>(place: &Spanned<T>, problem: impl Display) -> Mistake {
    Mistake(Some(place.span()), problem.to_string())
}

pub(super) fn flag(setting: &Spanned<Value>, key: &str) -> Result<bool, Mistake> {
    let value = setting.get_ref();
    let quoted = || value.as_str()?.trim().to_ascii_lowercase().parse().ok();
    value.as_bool().or_else(quoted).ok_or_else(|| at(setting, format!("`{key}` is true or false")))
}

pub(super) fn string<'a>(setting: &'a Spanned<Value>, key: &str) -> Result<&'a str, Mistake> {
    let text = setting.get_ref().as_str().map(str::trim);
    text.ok_or_else(|| at(setting, format!("write `{key}` as text in quotes")))
}

/// A number may be in quotes, as people who have just typed several texts will write it.
fn as_number(value: &Value) -> Option<f64> {
    let whole = || value.as_integer().map(|whole| whole as f64);
    value.as_float().or_else(whole).or_else(|| value.as_str()?.trim().parse().ok())
}

pub(super) fn as_whole(value: &Value) -> Option<u32> {
    as_number(value).and_then(tempi_files::whole::from_float)?.try_into().ok()
}

pub(super) fn number(
    setting: &Spanned<Value>,
    key: &str,
    range: RangeInclusive<f64>,
) -> Result<f64, Mistake> {
    let wrong =
        || at(setting, format!("`{key}` is a number from {} to {}", range.start(), range.end()));
    as_number(setting.get_ref()).filter(|number| range.contains(number)).ok_or_else(wrong)
}

pub(super) fn whole(
    setting: &Spanned<Value>,
    key: &str,
    range: RangeInclusive<u32>,
) -> Result<u32, Mistake> {
    let wrong = || {
        at(setting, format!("`{key}` is a whole number from {} to {}", range.start(), range.end()))
    };
    as_whole(setting.get_ref()).filter(|number| range.contains(number)).ok_or_else(wrong)
}

/// The items of a list. One item may stand without its brackets.
pub(super) fn list<T>(
    setting: &Spanned<Value>,
    item: impl Fn(&Value) -> Option<T>,
) -> Option<Vec<T>> {
    let value = setting.get_ref();
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(item).collect()
}
