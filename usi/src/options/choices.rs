//! The choices of the options that have a list of them.

use engine::{BackendChoice, MateGate, Opening};
use extensions::Language;
use extensions::saliency::Method;
use nn::{InstructionSet, Precision};
use shogi::EnteringKingRule;

use super::value::{Combo, optional_variants, variants};

/// The language of the sentences, with the encoding that the host reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub(crate) enum HostLanguage {
    #[strum(serialize = "en")]
    English,
    #[strum(serialize = "ja")]
    JapaneseUtf8,
    #[strum(serialize = "ja-sjis")]
    JapaneseShiftJis,
}

impl From<HostLanguage> for Language {
    fn from(host: HostLanguage) -> Self {
        if host == HostLanguage::English { Self::English } else { Self::Japanese }
    }
}

/// What becomes of the live board's address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum BoardMode {
    /// It is opened in the browser.
    Open,
    /// It is only sent as a message.
    Serve,
}

impl Combo for Option<BoardMode> {
    fn choices() -> Vec<(String, Self)> {
        optional_variants("off")
    }
}

impl Combo for Opening {
    fn choices() -> Vec<(String, Self)> {
        variants()
    }
}

impl Combo for Option<HostLanguage> {
    fn choices() -> Vec<(String, Self)> {
        optional_variants("off")
    }
}

impl Combo for Option<Method> {
    fn choices() -> Vec<(String, Self)> {
        optional_variants("off")
    }
}

impl Combo for Option<InstructionSet> {
    fn choices() -> Vec<(String, Self)> {
        optional_variants("auto")
    }
}

impl Combo for Precision {
    fn choices() -> Vec<(String, Self)> {
        variants()
    }
}

impl Combo for MateGate {
    fn choices() -> Vec<(String, Self)> {
        variants()
    }
}

impl Combo for BackendChoice {
    fn choices() -> Vec<(String, Self)> {
        let mut choices = vec![("auto".into(), Self::Auto), ("native".into(), Self::Native)];
        choices
            .extend(variants().into_iter().map(|(name, provider)| (name, Self::Runtime(provider))));
        choices
    }
}

/// Under YaneuraOu's names.
impl Combo for EnteringKingRule {
    fn choices() -> Vec<(String, Self)> {
        vec![
            ("NoEnteringKing".into(), Self::None),
            ("CSARule24".into(), Self::Points24),
            ("CSARule24H".into(), Self::Points24Handicap),
            ("CSARule27".into(), Self::Points27),
            ("CSARule27H".into(), Self::Points27Handicap),
            ("TryRule".into(), Self::Try),
        ]
    }
}
