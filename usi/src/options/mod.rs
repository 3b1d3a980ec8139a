//! The options' values, and what they mean to the engine.

mod table;

use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::{MateGate, Settings};
use nn::{Exploration, SearchConstants};
use shogi::EnteringKingRule;
use shogi::text::excerpt;
use table::{Kind, Spec, TABLE};

const EMPTY: &str = "<empty>";

/// Why an option was not set as asked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(String);

/// A valid value for every option.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Options {
    values: Vec<String>,
    /// What relative paths start from. Empty is the working directory.
    base: PathBuf,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            values: TABLE.iter().map(|spec| spec.default.to_owned()).collect(),
            base: PathBuf::new(),
        }
    }
}

fn find(name: &str) -> Option<usize> {
    let name = if name.eq_ignore_ascii_case("USI_MultiPV") { "MultiPV" } else { name };
    TABLE.iter().position(|spec| spec.name.eq_ignore_ascii_case(name))
}

impl Spec {
    fn shown_default(&self) -> &str {
        if self.default.is_empty() { EMPTY } else { self.default }
    }

    fn choices(&self) -> &[&str] {
        match self.kind {
            Kind::Check => &["true", "false"],
            Kind::Combo(choices) => choices,
            _ => &[],
        }
    }
}

impl Options {
    /// The defaults for a USI host, which may start the engine from any directory: relative paths
    /// start from the program's.
    pub(crate) fn for_host() -> Self {
        let base = std::env::current_exe().ok().and_then(|exe| exe.parent().map(Path::to_owned));
        Self { base: base.unwrap_or_default(), ..Self::default() }
    }

    /// Sets an option. Names and choices are read in any case.
    ///
    /// # Errors
    /// The name or the value is unknown, and nothing changes; or a number is out of range, and
    /// the nearest one in range is taken.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let index = find(name)
            .ok_or_else(|| OptionError(format!("there is no option {}", excerpt(name))))?;
        // Windows' "Copy as path" adds quotes.
        let (spec, value) = (&TABLE[index], value.trim().trim_matches('"'));
        let refuse = |wanted: String| {
            OptionError(format!("{} must be {wanted}, not `{}`", spec.name, excerpt(value)))
        };
        match spec.kind {
            Kind::Spin(least, most) => {
                let number: i128 = value.parse().map_err(|_| refuse("a whole number".into()))?;
                let nearest = number.clamp(least.into(), most.into());
                self.values[index] = nearest.to_string();
                if nearest != number {
                    return Err(refuse(format!("from {least} to {most} (using {nearest})")));
                }
            }
            Kind::Check | Kind::Combo(_) => {
                let choice =
                    spec.choices().iter().find(|choice| choice.eq_ignore_ascii_case(value));
                self.values[index] = choice
                    .ok_or_else(|| refuse(format!("one of {}", spec.choices().join(", "))))?
                    .to_string();
            }
            Kind::Text | Kind::File => {
                self.values[index] = if value == EMPTY { "" } else { value }.into()
            }
        }
        Ok(())
    }

    /// Applies `Name=value` words, as in a model's `.ini` file, to the options that `chosen`
    /// leaves at their defaults: hosts send every default back, so those were not chosen.
    /// Names that are not our numeric options are skipped, and so are comments, from `#`, `;` or
    /// `//` to the end of the line.
    pub(crate) fn suggest(&mut self, words: &str, chosen: &Self) -> Result<(), OptionError> {
        let comment = |line: &str| ["#", ";", "//"].iter().filter_map(|mark| line.find(mark)).min();
        let lines =
            words.split(['\r', '\n']).map(|line| &line[..comment(line).unwrap_or(line.len())]);
        let words = lines.collect::<Vec<_>>().join("\n");
        let words = words.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        for (name, value) in words.split_whitespace().filter_map(|word| word.split_once('=')) {
            let is_open = |&index: &usize| {
                matches!(TABLE[index].kind, Kind::Spin(..))
                    && chosen.values[index] == TABLE[index].default
            };
            if find(name).filter(is_open).is_some() {
                self.set(name, value)?;
            }
        }
        Ok(())
    }

    /// The words for [`Options::suggest`] that ask for a model's constants.
    pub(crate) fn words_for(search: &SearchConstants) -> String {
        let level = |suffix, it: Exploration| {
            let (init, base, reduction) =
                (it.init * 100.0, it.base, it.first_play_reduction * 100.0);
            format!(
                "C_init{suffix}={init:.0} C_base{suffix}={base:.0} C_fpu_reduction{suffix}={reduction:.0}"
            )
        };
        let (inner, root) = (level("", search.inner), level("_root", search.root));
        format!("{inner} {root} Softmax_Temperature={:.0}", search.temperature * 100.0)
    }

    /// What relative paths start from.
    pub(crate) fn base(&self) -> &Path {
        &self.base
    }

    pub(crate) fn text(&self, name: &str) -> &str {
        &self.values[find(name).expect("an option of the table")]
    }

    pub(crate) fn number(&self, name: &str) -> u32 {
        self.text(name).parse().expect("a spin option")
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.text(name) == "true"
    }

    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.text(name)).filter(|path| !path.is_empty()).map(|path| self.base.join(path))
    }

    pub(crate) fn overhead(&self) -> Duration {
        Duration::from_millis(self.number("MoveOverhead").into())
    }

    /// The search's settings.
    pub fn settings(&self) -> Settings {
        let count = |name| self.number(name) as usize;
        let hundredths = |name: &str| self.number(name) as f32 / 100.0;
        let exploration = |suffix| Exploration {
            init: hundredths(&format!("C_init{suffix}")),
            base: self.number(&format!("C_base{suffix}")) as f32,
            first_play_reduction: hundredths(&format!("C_fpu_reduction{suffix}")),
        };
        let mut settings = Settings::default();
        settings.memory = count("USI_Hash").saturating_mul(1 << 20);
        settings.threads = count("Threads");
        settings.multi_pv = count("MultiPV");
        settings.batch_size = Some(count("BatchSize")).filter(|&size| size > 0);
        settings.mate_threads = count("MateThreads");
        settings.gate = match self.text("MateGate") {
            "network" => MateGate::Network,
            "fixed5" => MateGate::Fixed5,
            "all" => MateGate::All,
            _ => MateGate::Off,
        };
        settings.rules.max_moves = Some(self.number("MaxMovesToDraw")).filter(|&moves| moves > 0);
        settings.rules.entering_king = match self.text("EnteringKingRule") {
            "CSARule24" => EnteringKingRule::Points24,
            "CSARule24H" => EnteringKingRule::Points24Handicap,
            "CSARule27" => EnteringKingRule::Points27,
            "CSARule27H" => EnteringKingRule::Points27Handicap,
            "TryRule" => EnteringKingRule::Try,
            _ => EnteringKingRule::None,
        };
        settings.search = SearchConstants {
            root: exploration("_root"),
            inner: exploration(""),
            temperature: hundredths("Softmax_Temperature"),
            ..settings.search
        };
        settings
    }

    /// The `option` lines of the reply to `usi`.
    pub(crate) fn declarations() -> impl Iterator<Item = String> {
        TABLE.iter().map(|spec| {
            let (kind, rest) = match spec.kind {
                Kind::Check => ("check", String::new()),
                Kind::Spin(least, most) => ("spin", format!(" min {least} max {most}")),
                Kind::Combo(choices) => {
                    ("combo", choices.iter().map(|choice| format!(" var {choice}")).collect())
                }
                Kind::Text => ("string", String::new()),
                Kind::File => ("filename", String::new()),
            };
            format!("option name {} type {kind} default {}{rest}", spec.name, spec.shown_default())
        })
    }

    /// Every option as a Markdown table.
    #[doc(hidden)]
    pub fn manual() -> String {
        let rows = TABLE.iter().map(|spec| {
            let values = match spec.kind {
                Kind::Spin(least, most) => format!("{least} to {most}"),
                Kind::Text => "text".into(),
                Kind::File => "a path".into(),
                _ => spec.choices().join(", "),
            };
            format!("| `{}` | `{}` | {values} | {} |\n", spec.name, spec.shown_default(), spec.help)
        });
        "| Option | Default | Values | Meaning |\n|---|---|---|---|\n".to_owned()
            + &rows.collect::<String>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_the_engines() {
        assert_eq!(Options::default().settings(), Settings::default());
    }

    #[test]
    fn a_host_can_send_every_default_back() {
        let mut options = Options::default();
        TABLE.iter().for_each(|spec| options.set(spec.name, spec.shown_default()).unwrap());
        assert_eq!(options, Options::default());
    }

    #[test]
    fn bad_values_are_named() {
        let mut options = Options::default();
        assert!(options.set("Threads", "many").unwrap_err().0.contains("whole number"));
        assert!(options.set("MateGate", "on").unwrap_err().0.contains("network, fixed5"));
        assert_eq!(options, Options::default());
        assert!(options.set("usi_hash", "1").unwrap_err().0.contains("using 16"));
        assert_eq!(options.number("USI_Hash"), 16);
    }

    #[test]
    fn comments_among_suggestions_are_skipped() {
        let mut options = Options::default();
        let words = "# C_base=1\rC_init=120 # C_init=300\n; C_init=7\nC_init_root=9// C_base=2";
        options.suggest(words, &Options::default()).unwrap();
        assert_eq!(
            ["C_init", "C_init_root", "C_base"].map(|it| options.number(it)),
            [120, 9, 28288]
        );
    }

    #[test]
    fn a_models_constants_become_settings() {
        let level = |init| Exploration { init, base: 999.0, first_play_reduction: 0.07 };
        let search = SearchConstants {
            root: level(0.29),
            inner: level(1.13),
            temperature: 1.57,
            ..Settings::default().search
        };
        let mut options = Options::default();
        options.suggest(&Options::words_for(&search), &Options::default()).unwrap();
        assert_eq!(options.settings().search, search);
    }

    #[test]
    fn suggestions_give_way_to_choices() {
        let mut chosen = Options::default();
        chosen.set("C_init", "99").unwrap();
        let mut options = chosen.clone();
        options.suggest("C_init=120\r\nC_base = 500 UCT_Threads=3 Model=x", &chosen).unwrap();
        assert_eq!(
            [options.text("C_init"), options.text("C_base"), options.text("Model")],
            ["99", "500", ""]
        );
    }
}
