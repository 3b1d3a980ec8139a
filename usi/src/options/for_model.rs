//! The values that a model suggests for the numeric options: its search constants, and its `.ini`.

use engine::LoadedModel;
use nn::SearchConstants;

use super::by_name::{OptionError, find};
use super::table::{DECLARATIONS, Declaration, Options};
use super::value::{Kind, Spin};

impl Declaration {
    fn is_numeric(&self, options: &Options) -> bool {
        matches!((self.value)(options).kind(), Kind::Spin { .. })
    }
}

fn without_comment(line: &str) -> &str {
    let start = ["#", ";", "//"].iter().filter_map(|mark| line.find(mark)).min();
    &line[..start.unwrap_or(line.len())]
}

impl Options {
    /// These options, with the model's suggestions wherever they have their defaults. Hosts send
    /// every default back, so a default is never taken as the user's choice.
    ///
    /// # Errors
    /// The model's `.ini` file gives an option a value that it cannot have.
    pub fn for_model(&self, loaded: &LoadedModel) -> Result<Self, nn::Error> {
        let mut suggested = Self::with_constants(&loaded.model().profile().search);
        if let Some(ini) = loaded.ini() {
            let refusal = |cause| nn::Error::Model(format!("{}: {cause}", ini.path.display()));
            suggested.read_ini(&ini.text).map_err(refusal)?;
        }
        Ok(self.with_suggestions(&suggested))
    }

    /// The default options, except for those that set the `search` constants.
    fn with_constants(search: &SearchConstants) -> Self {
        Self {
            c_init: Spin::nearest(100.0 * search.inner.init),
            c_base: Spin::nearest(search.inner.base),
            c_fpu_reduction: Spin::nearest(100.0 * search.inner.first_play_reduction),
            c_init_root: Spin::nearest(100.0 * search.root.init),
            c_base_root: Spin::nearest(search.root.base),
            c_fpu_reduction_root: Spin::nearest(100.0 * search.root.first_play_reduction),
            softmax_temperature: Spin::nearest(100.0 * search.temperature),
            ..Self::default()
        }
    }

    /// Applies `Name=value` words. Names that are not our numeric options are skipped, and so are
    /// comments, from `#`, `;` or `//` to the end of the line.
    fn read_ini(&mut self, text: &str) -> Result<(), OptionError> {
        let text = text.split(['\r', '\n']).map(without_comment).collect::<Vec<_>>().join("\n");
        // Spaces around `=` are removed, so that each assignment is one word.
        let words = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        for (name, value) in words.split_whitespace().filter_map(|word| word.split_once('=')) {
            if find(name).is_some_and(|option| option.is_numeric(self)) {
                self.set(name, value)?;
            }
        }
        Ok(())
    }

    /// These options, with the `suggested` value for each that still has its default.
    fn with_suggestions(&self, suggested: &Self) -> Self {
        let defaults = Self::default();
        let mut merged = self.clone();
        for Declaration { value, value_mut, .. } in DECLARATIONS {
            if value(self).text() == value(&defaults).text() {
                value_mut(&mut merged).assign(&value(suggested).text()).expect("a valid value");
            }
        }
        merged
    }
}

#[cfg(test)]
mod tests {
    use nn::{Exploration, Profile};

    use super::*;

    #[test]
    fn comments_in_an_ini_are_skipped() {
        let mut options = Options::default();
        options
            .read_ini("# C_base=1\rC_init=120 # C_init=300\n; C_init=7\nC_init_root=9// C_base=2")
            .unwrap();
        assert_eq!(
            [options.c_init.get(), options.c_init_root.get(), options.c_base.get()],
            [120, 9, 28288]
        );
    }

    #[test]
    fn a_models_constants_become_settings() {
        let profile = Profile::default();
        let level = |init| Exploration { init, base: 999.0, first_play_reduction: 0.07 };
        let search = SearchConstants {
            root: level(0.29),
            inner: level(1.13),
            temperature: 1.57,
            ..profile.search
        };
        assert_eq!(Options::with_constants(&search).search_settings(&profile).search, search);
    }

    #[test]
    fn suggestions_give_way_to_choices() {
        let (mut chosen, mut suggested) = (Options::default(), Options::default());
        chosen.set("C_init", "99").unwrap();
        suggested.read_ini("C_init=120\r\nC_base = 500 UCT_Threads=3 Model=x").unwrap();
        let options = chosen.with_suggestions(&suggested);
        assert_eq!((options.c_init.get(), options.c_base.get(), &*options.model.0), (99, 500, ""));
    }
}
