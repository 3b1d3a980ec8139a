//! What the options mean to a judge. The user's `JudgeOptions` come before any of ours.

use super::by_name::find;
use super::table::Options;
use crate::client::Launch;

/// Passed on as they are, since hosts set them for whatever engine they run.
const ALWAYS_PASSED: [&str; 1] = ["USI_Hash"];
/// Passed on if the user has changed them. Otherwise the judge keeps its own defaults.
const PASSED_IF_CHANGED: [&str; 5] =
    ["Threads", "EnteringKingRule", "MaxMovesToDraw", "Draw_Value_Black", "Draw_Value_White"];
/// Hosts change these between searches, which is no reason to load the judge again.
const PASSED_AT_GO: [&str; 2] = ["MultiPV", "USI_Ponder"];

impl Options {
    fn text_of(&self, name: &str) -> String {
        (find(name).expect("one of ours").value)(self).text()
    }

    /// How to start the judge, if there is one.
    pub(crate) fn judge_launch(&self) -> Option<Launch> {
        let path = self.judge.resolved_from(&self.base_folder)?;
        let defaults = Self::default();
        let changed =
            PASSED_IF_CHANGED.into_iter().filter(|it| self.text_of(it) != defaults.text_of(it));
        let suggested = ALWAYS_PASSED.into_iter().chain(changed);
        let suggested = suggested.map(|name| (name.to_owned(), self.text_of(name))).collect();
        Some(Launch { path, suggested, options: self.judge_options.0.clone() })
    }

    /// The options that the judge is given before each search.
    pub(crate) fn passed_to_judge_at_go(&self) -> impl Iterator<Item = (&'static str, String)> {
        let is_set =
            |name: &str| self.judge_options.0.iter().any(|(it, _)| it.eq_ignore_ascii_case(name));
        PASSED_AT_GO
            .into_iter()
            .filter(move |name| !is_set(name))
            .map(|name| (name, self.text_of(name)))
    }
}

#[test]
fn a_judges_options_are_read_as_people_type_them() {
    let mut options = Options::default();
    options.set("Judge", "suisho.exe").unwrap();
    options.set("JudgeOptions", " EvalDir = C:\\My Eval ；multipv＝3; ").unwrap();
    assert_eq!(options.text_of("JudgeOptions"), "EvalDir=C:\\My Eval;multipv=3");
    assert_eq!(Vec::from_iter(options.passed_to_judge_at_go()), [("USI_Ponder", "false".into())]);
    assert_eq!(options.judge_launch().unwrap().suggested, [("USI_Hash".into(), "1024".into())]);
    assert!(
        options.set("JudgeOptions", "Threads 4").unwrap_err().to_string().contains("Threads=4")
    );
}
