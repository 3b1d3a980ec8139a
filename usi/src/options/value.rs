//! The types that an option's value can have, and how each is declared and read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use engine::WinRate;
use strum::VariantArray;

/// How USI writes an empty string.
const EMPTY: &str = "<empty>";

/// USI's types of option.
pub(super) enum Kind {
    Check,
    Spin { min: u32, max: u32 },
    Combo(Vec<String>),
    Text,
    File,
}

/// The value of an option, as the protocol declares, shows and sets it.
pub(super) trait Value {
    fn kind(&self) -> Kind;

    /// As a host would send it.
    fn text(&self) -> String;

    /// Takes the value that `text` spells. The error says what it must be instead.
    fn assign(&mut self, text: &str) -> Result<(), String>;
}

impl Value for bool {
    fn kind(&self) -> Kind {
        Kind::Check
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn assign(&mut self, text: &str) -> Result<(), String> {
        *self = text.to_lowercase().parse().map_err(|_| "one of true, false")?;
        Ok(())
    }
}

/// A whole number from `MIN` to `MAX`. USI calls this type of option `spin`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spin<const MIN: u32, const MAX: u32>(pub(super) u32);

impl<const MIN: u32, const MAX: u32> Spin<MIN, MAX> {
    pub(crate) fn get(self) -> u32 {
        self.0
    }

    pub(crate) fn as_usize(self) -> usize {
        self.0 as usize
    }

    /// The number divided by 100, for an option that is given in hundredths.
    pub(super) fn hundredths(self) -> f32 {
        self.0 as f32 / 100.0
    }

    /// The chance that the number gives in thousandths.
    pub(crate) fn win_rate(self) -> WinRate {
        WinRate::new(self.0 as f32 / 1000.0)
    }

    /// The whole number in range that is nearest to `number`.
    pub(super) fn nearest(number: f32) -> Self {
        Self((number.round() as u32).clamp(MIN, MAX))
    }
}

impl<const MIN: u32, const MAX: u32> Value for Spin<MIN, MAX> {
    fn kind(&self) -> Kind {
        Kind::Spin { min: MIN, max: MAX }
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    /// A number out of range is an error, and yet the nearest one in range is taken.
    fn assign(&mut self, text: &str) -> Result<(), String> {
        let number: i128 = text.parse().map_err(|_| "a whole number")?;
        self.0 = number.clamp(MIN.into(), MAX.into()) as u32;
        if number == self.0.into() {
            Ok(())
        } else {
            Err(format!("from {MIN} to {MAX} (using {})", self.0))
        }
    }
}

/// A value that is one of a list. USI calls this type of option `combo`.
pub(super) trait Combo: Sized + PartialEq {
    /// Each value with its name, in the order in which hosts show them.
    fn choices() -> Vec<(String, Self)>;
}

/// Every variant of an enum, under the name that it displays.
pub(super) fn variants<T: VariantArray + Display + Copy>() -> Vec<(String, T)> {
    T::VARIANTS.iter().map(|&variant| (variant.to_string(), variant)).collect()
}

/// `None` under the name `none`, and then every variant.
pub(super) fn optional_variants<T: VariantArray + Display + Copy>(
    none: &str,
) -> Vec<(String, Option<T>)> {
    let variants = variants().into_iter().map(|(name, variant)| (name, Some(variant)));
    [(none.to_owned(), None)].into_iter().chain(variants).collect()
}

fn names<T: Combo>() -> Vec<String> {
    T::choices().into_iter().map(|(name, _)| name).collect()
}

impl<T: Combo> Value for T {
    fn kind(&self) -> Kind {
        Kind::Combo(names::<T>())
    }

    fn text(&self) -> String {
        let (name, _) =
            T::choices().into_iter().find(|(_, value)| value == self).expect("a choice");
        name
    }

    fn assign(&mut self, text: &str) -> Result<(), String> {
        let choice = T::choices().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        (_, *self) = choice.ok_or_else(|| format!("one of {}", names::<T>().join(", ")))?;
        Ok(())
    }
}

/// A path as the user wrote it, or nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct FileName(pub(super) String);

impl FileName {
    pub(super) fn resolved_from(&self, base: &Path) -> Option<PathBuf> {
        (!self.0.is_empty()).then(|| base.join(&self.0))
    }
}

impl Value for FileName {
    fn kind(&self) -> Kind {
        Kind::File
    }

    fn text(&self) -> String {
        if self.0.is_empty() { EMPTY.into() } else { self.0.clone() }
    }

    fn assign(&mut self, text: &str) -> Result<(), String> {
        self.0 = if text == EMPTY { "" } else { text }.into();
        Ok(())
    }
}

/// GPUs, by number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Devices(pub(super) Vec<u8>);

impl Value for Devices {
    fn kind(&self) -> Kind {
        Kind::Text
    }

    fn text(&self) -> String {
        self.0.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
    }

    fn assign(&mut self, text: &str) -> Result<(), String> {
        if text.is_empty() || text == EMPTY {
            self.0.clear();
            return Ok(());
        }
        let numbers: Result<_, _> = text.split(',').map(|number| number.trim().parse()).collect();
        self.0 = numbers.map_err(|_| "GPU numbers with commas, such as 0,1")?;
        Ok(())
    }
}

/// Another engine's options, written `NAME=VALUE;NAME=VALUE`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Assignments(pub(super) Vec<(String, String)>);

impl Value for Assignments {
    fn kind(&self) -> Kind {
        Kind::Text
    }

    fn text(&self) -> String {
        let parts: Vec<_> = self.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if parts.is_empty() { EMPTY.into() } else { parts.join(";") }
    }

    fn assign(&mut self, text: &str) -> Result<(), String> {
        let assignment = |part: &str| {
            let (name, value) = part.split_once('=')?;
            let is_name = name.split_whitespace().count() == 1;
            is_name.then(|| (name.trim().to_owned(), value.trim().trim_matches('"').to_owned()))
        };
        // A Japanese keyboard gives the full-width forms.
        let text = if text == EMPTY { "" } else { text }.replace('＝', "=");
        let parts = text.split([';', '；']).filter(|part| !part.trim().is_empty());
        self.0 =
            parts.map(assignment).collect::<Option<_>>().ok_or("such as Threads=4;FV_SCALE=24")?;
        Ok(())
    }
}
