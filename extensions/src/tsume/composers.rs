//! What each composer's problems have in common.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Score;
use super::motif::{Motif, ORDINARY};
use crate::Language;
use crate::explain::json::number;
use crate::page::{Block, Report};

/// For each composer, the motifs that occur in most of their problems: as JSON, and as a report.
pub fn favourite_motifs(scores: &[Score], language: Language) -> (Value, Report) {
    const SHOWN: usize = 3;
    let mut works: BTreeMap<&str, Vec<&Score>> = BTreeMap::new();
    scores.iter().for_each(|score| {
        score
            .composition
            .composer
            .iter()
            .for_each(|name| works.entry(name).or_default().push(score))
    });
    let (mut listed, mut rows) = (Vec::new(), Vec::new());
    for (name, works) in works {
        let mut counts: BTreeMap<&Motif, usize> = BTreeMap::new();
        for work in &works {
            let used: BTreeSet<_> = work
                .moves
                .iter()
                .flat_map(|(_, motifs)| motifs)
                .filter(|motif| **motif != ORDINARY)
                .collect();
            used.into_iter().for_each(|motif| *counts.entry(motif).or_default() += 1);
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|(motif, count)| std::cmp::Reverse((*count, motif.points)));
        counts.truncate(SHOWN);
        let mean = works.iter().map(|work| work.values()[0]).sum::<f32>() / works.len() as f32;
        let motifs: Value = counts
            .iter()
            .map(|(motif, count)| json!({ "name": motif.name, "problems": count }))
            .collect();
        listed.push(json!({ "name": name, "problems": works.len(), "score": number(mean), "motifs": motifs }));
        let titles: Vec<String> = counts
            .iter()
            .map(|(motif, count)| format!("{} ({count})", motif.title(language)))
            .collect();
        rows.push(vec![
            name.into(),
            works.len().to_string(),
            format!("{mean:.2}"),
            titles.join(language.pick(", ", "、")),
        ]);
    }
    let head = language.pick(
        ["Composer", "Problems", "Mean score", "Favourite motifs (problems)"],
        ["作者", "作品数", "平均", "好みの手筋（作品数）"],
    );
    let blocks = [
        Block::Heading(language.pick("Composers", "作者別").into()),
        Block::Table { head: head.map(String::from).into(), rows },
    ];
    let blocks = if listed.is_empty() { Vec::new() } else { blocks.into() };
    (listed.into(), Report(blocks))
}
