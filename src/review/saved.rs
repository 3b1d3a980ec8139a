//! One game's review on disk: a page and a KIF.

use std::path::{Path, PathBuf};

use anyhow::Result;
use extensions::Language;
use extensions::review::{Digest, Review};
use shogi::Color;

use crate::namer::Namer;
use crate::seal::{self, Found};
use crate::sources::{self, Game};
use crate::writing;

pub struct Saved {
    pub page: PathBuf,
    /// Readers tell a KIF's encoding by its extension.
    shift_jis: PathBuf,
    utf8: PathBuf,
    /// Which game it is.
    subject: String,
    /// A line of the page, which stands for the whole record, the settings and the viewpoint.
    origin: String,
    /// The side that the page shows first.
    viewpoint: Option<Color>,
}

impl Saved {
    /// Finds a name in `folder` under which there is nothing, or this game's unedited review.
    pub fn claim(
        namer: &mut Namer,
        folder: &Path,
        game: &Game,
        settings: &str,
        viewpoint: Option<Color>,
    ) -> Self {
        let subject = sources::identity(&game.record);
        let endings = [".html", ".review.kif", ".review.kifu"];
        let [page, shift_jis, utf8] =
            namer.claim(folder, &game.name, endings, |path| seal::may_replace(path, &subject));
        let settings = format!("{settings} {viewpoint:?}");
        let origin = seal::fingerprint([settings.as_bytes(), &game.record.to_kif()].concat());
        let origin = format!("\n<!-- Made from {origin} -->\n");
        Self { page, shift_jis, utf8, subject, origin, viewpoint }
    }

    pub fn kif(&self) -> &Path {
        if self.utf8.exists() { &self.utf8 } else { &self.shift_jis }
    }

    /// The review, if an earlier run has finished it with the same settings.
    pub fn finished(&self) -> Option<Digest> {
        let Found::Ours(page) = seal::examine(&self.page, &self.subject) else { return None };
        let page = String::from_utf8(page).ok()?;
        if page.contains(&self.origin) && self.kif().exists() {
            web::digest_in(&page)
        } else {
            None
        }
    }

    /// The page goes last, because it says that the review is finished.
    pub fn write(&self, review: &Review, language: Language) -> Result<()> {
        // Somebody may have saved one of them while the game was being reviewed.
        for path in [&self.page, &self.shift_jis, &self.utf8] {
            seal::ensure_may_replace(path, &self.subject)?;
        }
        let kif = review.to_kif(language);
        let (path, outdated) = match shogi::record::kif_extension(&kif) {
            "kifu" => (&self.utf8, &self.shift_jis),
            _ => (&self.shift_jis, &self.utf8),
        };
        writing::write(path, seal::apply(&kif, &self.subject, seal::KIF))?;
        if outdated.exists() {
            std::fs::remove_file(outdated)?;
        }
        let page =
            web::review_page(review, self.viewpoint, language).replacen('\n', &self.origin, 1);
        writing::write(&self.page, seal::apply(page.as_bytes(), &self.subject, seal::HTML))
    }
}
