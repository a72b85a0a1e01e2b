//! What an account may be called: a nickname of PRECIS (RFC 8266), without a few separators.

use precis_profiles::Nickname;
use precis_profiles::precis_core::Error as Refusal;
use precis_profiles::precis_core::profile::{Profile, Rules};

use crate::error::{Error, Result};

const MAX_CHARACTERS: usize = 30;
/// No text longer than this comes to a name, however its accents and spaces were typed.
const MAX_TYPED_BYTES: usize = 1000;
const HOUSE_SUFFIX: &str = "(house)";
/// A colon would split a log-in, a comma a list of players, and a slash an address.
const SEPARATORS: [char; 4] = [':', ',', '/', '\\'];

pub(crate) fn house_name(bot: &str) -> String {
    format!("{bot} {HOUSE_SUFFIX}")
}

/// The bot that a house account's name stands for.
pub(crate) fn house_bot_of(name: &str) -> &str {
    name.trim_end_matches(HOUSE_SUFFIX).trim_end()
}

/// The name in lower case. No two accounts share it.
pub(crate) fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}

/// What two names share if they count as the same: `JOSÉ`, `José` and `Ｊｏｓé` do.
///
/// These are the profile's rules for comparing, without its test of which characters are allowed.
pub(crate) fn nickname_key(name: &str) -> String {
    let profile = Nickname::new();
    let fold = |name: String| -> String {
        let folded = profile.additional_mapping_rule(name_key(&name));
        folded.and_then(|it| profile.normalization_rule(it)).map_or(name, Into::into)
    };
    // Normalising can bring out a capital letter or a space.
    fold(fold(name.to_owned()))
}

/// The name as it is stored, if a new account may have it.
pub(crate) fn check_name(typed: &str) -> Result<String> {
    let too_long = || Error::Invalid(format!("a name has at most {MAX_CHARACTERS} characters"));
    let forbidden = |c: char| Error::Invalid(format!("a name cannot hold {c:?}"));
    let typed = typed.trim();
    if typed.len() > MAX_TYPED_BYTES {
        return Err(too_long());
    }
    let name = if is_plain(typed) {
        typed.to_owned()
    } else {
        let name = Nickname::new().enforce(typed).map_err(|refusal| match refusal {
            Refusal::BadCodepoint(bad) => forbidden(char::from_u32(bad.cp).unwrap_or_default()),
            _ => Error::invalid("a name cannot hold these characters in this order"),
        });
        name?.into()
    };
    if let Some(separator) = name.chars().find(|c| SEPARATORS.contains(c)) {
        Err(forbidden(separator))
    } else if !name.contains(char::is_alphanumeric) {
        Err(Error::invalid("a name needs a letter or a digit"))
    } else if name.chars().count() > MAX_CHARACTERS {
        Err(too_long())
    } else if name_key(&name).ends_with(HOUSE_SUFFIX) {
        Err(Error::Invalid(format!("only house bots have names that end in {HOUSE_SUFFIX}")))
    } else {
        Ok(name)
    }
}

/// Letters, digits and ASCII are kept just as they were typed. PRECIS knows only the letters of
/// Unicode 6.3, and it would turn `x²` into `x2`, which is not the name that a bot then looks for.
fn is_plain(name: &str) -> bool {
    !name.contains("  ")
        && name.chars().all(|c| c == ' ' || c.is_alphanumeric() || c.is_ascii_graphic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_stored_in_one_spelling() {
        for name in
            ["हिन्दी", "O’Brien", "ジョン・スミス", "x²", "می\u{200c}خواهم", &"語".repeat(30)]
        {
            assert_eq!(check_name(name).unwrap(), name);
        }
        assert_eq!(check_name("Jose\u{301}").unwrap(), "José");
        assert_eq!(check_name(" a \u{a0} b ").unwrap(), "a b");
        assert_eq!(check_name(&"e\u{301}".repeat(30)).unwrap(), "é".repeat(30));
        for name in ["JOSÉ", "Jose\u{301}", "Ｊｏｓé", " 𝐉osé"] {
            assert_eq!(nickname_key(name), "josé");
        }
    }

    #[test]
    fn separators_and_unseen_characters_are_refused_in_any_form() {
        let long = "語".repeat(31);
        for name in [
            "a：b",
            "a，b",
            "a℅",
            "a＼b",
            "a\u{202e}b",
            "a\u{200d}b",
            "a\u{ffff}",
            "’",
            "a（house）",
            &long,
        ] {
            assert!(check_name(name).is_err(), "{name:?}");
        }
    }

    #[test]
    fn every_letter_and_digit_is_kept_as_typed() {
        for letter in (char::MIN..=char::MAX).filter(|c| c.is_alphanumeric()) {
            let name = letter.to_string();
            assert_eq!(check_name(&name).unwrap(), name);
        }
    }
}
