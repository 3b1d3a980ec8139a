//! The name of an opening, a strategy or a castle.

use crate::Language;

/// A name in English, with its article, and then in Japanese.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name(pub(super) &'static str, pub(super) &'static str);

impl Name {
    pub(crate) fn of(self, language: Language) -> &'static str {
        language.pick(self.0, self.1)
    }

    pub(crate) fn without_article(self, language: Language) -> &'static str {
        self.of(language).trim_start_matches("an ").trim_start_matches("a ")
    }
}
