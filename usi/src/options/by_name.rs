//! Options by their names: setting one, and listing them for a host or for the manual.

use shogi::text::excerpt;

use super::table::{DECLARATIONS, Declaration, Options};
use super::value::Kind;

/// Why an option was not set as asked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(String);

/// The option called `name`, in any case. Some hosts call `MultiPV` `USI_MultiPV`.
pub(super) fn find(name: &str) -> Option<&'static Declaration> {
    let name = if name.eq_ignore_ascii_case("USI_MultiPV") { "MultiPV" } else { name };
    DECLARATIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name))
}

impl Options {
    /// Sets an option. Names and choices are read in any case.
    ///
    /// # Errors
    /// The name or the value is unknown, and nothing changes; or a number is out of range, and
    /// the nearest one in range is taken.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let option = find(name)
            .ok_or_else(|| OptionError(format!("there is no option {}", excerpt(name))))?;
        // Windows' "Copy as path" adds quotes.
        let value = value.trim().trim_matches('"');
        (option.value_mut)(self).assign(value).map_err(|wanted| {
            OptionError(format!("{} must be {wanted}, not `{}`", option.name, excerpt(value)))
        })
    }

    /// The `option` lines of the reply to `usi`.
    pub(crate) fn declarations() -> Vec<String> {
        let defaults = Self::default();
        let line = |option: &Declaration| {
            let default = (option.value)(&defaults);
            let (kind, range) = match default.kind() {
                Kind::Check => ("check", String::new()),
                Kind::Spin { min, max } => ("spin", format!(" min {min} max {max}")),
                Kind::Combo(choices) => ("combo", format!(" var {}", choices.join(" var "))),
                Kind::Text => ("string", String::new()),
                Kind::File => ("filename", String::new()),
            };
            format!("option name {} type {kind} default {}{range}", option.name, default.text())
        };
        DECLARATIONS.iter().map(line).collect()
    }

    /// Every option as a Markdown table.
    #[doc(hidden)]
    pub fn manual() -> String {
        let defaults = Self::default();
        let mut table = "| Option | Default | Values | Meaning |\n|---|---|---|---|\n".to_owned();
        for Declaration { name, help, value, .. } in DECLARATIONS {
            let default = value(&defaults);
            let values = match default.kind() {
                Kind::Check => "true, false".into(),
                Kind::Spin { min, max } => format!("{min} to {max}"),
                Kind::Combo(choices) => choices.join(", "),
                Kind::Text => "text".into(),
                Kind::File => "a path".into(),
            };
            table += &format!("| `{name}` | `{}` | {values} | {help} |\n", default.text());
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_can_send_every_default_back() {
        let mut options = Options::default();
        for option in DECLARATIONS {
            options.set(option.name, &(option.value)(&Options::default()).text()).unwrap();
        }
        assert_eq!(options, Options::default());
    }

    #[test]
    fn bad_values_are_named() {
        let mut options = Options::default();
        assert!(options.set("Threads", "many").unwrap_err().0.contains("whole number"));
        assert!(options.set("MateGate", "on").unwrap_err().0.contains("network, fixed5"));
        assert!(options.set("Devices", "0;1").unwrap_err().0.contains("such as 0,1"));
        assert_eq!(options, Options::default());
        assert!(options.set("usi_hash", "1").unwrap_err().0.contains("using 16"));
        assert_eq!(options.hash_megabytes.get(), 16);
    }
}
