//! What each composer's problems have in common.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::json;
use super::motif::{Motif, ORDINARY};
use super::score::Score;
use crate::Language;
use crate::document::{Block, Document};
use crate::json::Number;

const MAX_FAVOURITES: usize = 3;

struct Composer {
    name: String,
    problems: usize,
    mean_score: f32,
    /// The motifs that occur in most of the problems, each with the number of those problems.
    favourites: Vec<(&'static Motif, usize)>,
}

impl Composer {
    fn new(name: &str, works: &[&Score]) -> Self {
        let mut counts: BTreeMap<&Motif, usize> = BTreeMap::new();
        for work in works {
            let mut used: BTreeSet<_> = work.moves.iter().flat_map(|mv| &mv.motifs).collect();
            used.remove(&ORDINARY);
            for motif in used {
                *counts.entry(motif).or_default() += 1;
            }
        }
        let mut favourites = Vec::from_iter(counts);
        favourites.sort_by_key(|(motif, count)| Reverse((*count, motif.points)));
        favourites.truncate(MAX_FAVOURITES);
        let mean_score = works.iter().map(|work| work.score()).sum::<f32>() / works.len() as f32;
        Self { name: name.into(), problems: works.len(), mean_score, favourites }
    }

    fn to_json(&self) -> json::Composer {
        let favourite = |&(motif, problems): &(&Motif, usize)| json::FavouriteMotif {
            name: motif.name,
            problems,
        };
        json::Composer {
            name: self.name.clone(),
            problems: self.problems,
            score: Number(self.mean_score),
            motifs: self.favourites.iter().map(favourite).collect(),
        }
    }

    fn to_row(&self, language: Language) -> Vec<String> {
        let titles: Vec<String> = self
            .favourites
            .iter()
            .map(|(motif, count)| format!("{} ({count})", motif.title(language)))
            .collect();
        vec![
            self.name.clone(),
            self.problems.to_string(),
            format!("{:.2}", self.mean_score),
            titles.join(language.pick(", ", "、")),
        ]
    }
}

/// The composers of some scored problems, each with a mean score and favourite motifs.
pub struct Composers(Vec<Composer>);

impl Composers {
    /// Groups `scores` by composer. Problems that name none are left out.
    pub fn of(scores: &[Score]) -> Self {
        let mut works: BTreeMap<&str, Vec<&Score>> = BTreeMap::new();
        for score in scores {
            if let Some(name) = &score.composition.composer {
                works.entry(name).or_default().push(score);
            }
        }
        Self(works.iter().map(|(name, works)| Composer::new(name, works)).collect())
    }

    /// As `kansosen tsume score --json` lists them.
    pub fn to_json(&self) -> Vec<json::Composer> {
        self.0.iter().map(Composer::to_json).collect()
    }

    /// A table of them, or an empty report if there are none.
    pub fn to_report(&self, language: Language) -> Document {
        if self.0.is_empty() {
            return Document::default();
        }
        let head = language.pick(
            ["Composer", "Problems", "Mean score", "Favourite motifs (problems)"],
            ["作者", "作品数", "平均", "好みの手筋（作品数）"],
        );
        let rows = self.0.iter().map(|composer| composer.to_row(language)).collect();
        Document(vec![
            Block::Heading(language.pick("Composers", "作者別").into()),
            Block::Table { head: head.map(String::from).into(), rows },
        ])
    }
}
