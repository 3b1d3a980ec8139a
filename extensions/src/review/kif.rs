//! The annotated KIF: scores that ShogiGUI and ShogiHome graph, sentences, and our lines.

use engine::{Line, Score, WinRate};
use shogi::notation::Notation;
use shogi::record::Record;
use shogi::{Color, Move, Position};
use strum::VariantArray;

use super::reviewed::Review;
use crate::language::{EN, JA};
use crate::{Basis, Language};

/// Every sentence of ours starts so.
const MARK: &str = "[Kansosen] ";
const ENGINE: &str = "Kansosen";
/// How much of a line is written, unless it is a mate.
const MAX_LINE_PLIES: usize = 11;

fn better_line_comment(language: Language) -> &'static str {
    language.pick("The better line.", "最善の変化。")
}

fn refutation_comment(language: Language) -> &'static str {
    language.pick("The best play after the mistake.", "悪手をとがめる変化。")
}

fn final_line_comment(language: Language) -> &'static str {
    language.pick("How the game would have ended.", "終局図以下の詰み手順。")
}

/// Each passage of the story starts so.
fn story_tag(language: Language) -> &'static str {
    language.pick("[story] ", "[総評] ")
}

/// Whether a comment has the shape of one of ours. A user's may start with the mark too.
fn is_our_sentence(comment: &str) -> bool {
    let Some(text) = comment.strip_prefix(MARK) else { return false };
    let is_fall_of_win_rate = text.contains("% → ") && text.ends_with("%)");
    is_fall_of_win_rate
        || [EN, JA].into_iter().any(|language| {
            let foul_ending =
                language.pick("The review ends before it.", "その手前までを検討しました。");
            Basis::VARIANTS
                .iter()
                .any(|basis| text.starts_with(&format!("[{}] ", basis.name(language))))
                || text.starts_with(story_tag(language))
                || text == final_line_comment(language)
                || text == better_line_comment(language)
                || text == refutation_comment(language)
                || text.ends_with(foul_ending)
        })
}

/// The index and the name in ShogiGUI's `**Engines 0 name`.
fn declared_engine(comment: &str) -> Option<(usize, &str)> {
    let (index, name) = comment.strip_prefix("*Engines ")?.split_once(' ')?;
    Some((index.parse().ok()?, name))
}

/// The engine's index in ShogiGUI's `**解析 0 …`.
fn analysed_by(comment: &str) -> Option<usize> {
    comment.strip_prefix("*解析 ")?.split(' ').next()?.parse().ok()
}

/// Removes what an earlier review of ours wrote.
fn remove_earlier_review(record: &mut Record) {
    let engines = record.comments(0).filter_map(declared_engine);
    let ours: Vec<usize> =
        engines.filter(|(_, name)| name.starts_with(ENGINE)).map(|(index, _)| index).collect();
    record.remove_annotations(|comment, follows_ours| {
        let engine = analysed_by(comment).or(declared_engine(comment).map(|(index, _)| index));
        !ours.is_empty() && is_our_sentence(comment)
            || engine.is_some_and(|index| ours.contains(&index))
            || follows_ours && comment.starts_with("#詰み=")
    });
}

/// The least index that no other engine's analysis has.
fn free_engine_index(record: &Record) -> usize {
    let declared = record.comments(0).filter_map(declared_engine).map(|(index, _)| index);
    let comments = (0..=record.moves().len()).flat_map(|ply| record.comments(ply));
    let taken: Vec<usize> = declared.chain(comments.filter_map(analysed_by)).collect();
    (0..).find(|index| !taken.contains(index)).expect("a free index")
}

fn shortened(line: &Line) -> &[Move] {
    if line.score.is_proved() {
        &line.moves
    } else {
        &line.moves[..line.moves.len().min(MAX_LINE_PLIES)]
    }
}

impl Review {
    /// The comments that people wrote on position `index`. Programs' lines of analysis, which
    /// start with `*` or `#`, and an earlier review's sentences are left out.
    pub fn peoples_comments(&self, index: usize) -> impl Iterator<Item = &str> {
        self.record
            .comments(index)
            .filter(|text| !text.starts_with(['*', '#']) && !is_our_sentence(text))
    }

    /// ShogiGUI's line of analysis for `position`, which has this `index`, and ShogiHome's for a mate.
    fn analysis_comment(&self, engine: usize, index: usize, position: &Position) -> String {
        let (assessment, rate) = (&self.positions[index].assessment, self.black_rate(index));
        let sign = if rate.leader() == Color::Black { '+' } else { '-' };
        // ShogiHome knows only 先手 and 後手 here, and reads a count of 0 as White's win.
        let won = format!("\n#詰み={}勝ち", JA.side(rate.leader()));
        let (score, mate) = match assessment.score {
            Score::WinRate(WinRate::LOST | WinRate::WON) => (format!("{sign}詰"), won),
            Score::WinRate(_) => {
                (Score::WinRate(rate.of(Color::Black)).centipawns().to_string(), String::new())
            }
            Score::Win(0) | Score::Loss(0) => (format!("{sign}詰 0"), won),
            Score::Win(plies) | Score::Loss(plies) => {
                (format!("{sign}詰 {plies}"), format!("{won}:{plies}手"))
            }
        };
        let agrees =
            if index > 0 && self.verdicts[index - 1].better.is_none() { "○" } else { "" };
        let moves = assessment.lines.first().map_or(&[][..], shortened);
        let (depth, nodes) = (moves.len().max(1), assessment.visits());
        let line = Notation::Kif.of_line(position, moves).join(" ");
        format!(
            "*解析 {engine} {agrees} 候補1 時間 00:00.0 深さ {depth}/{depth} ノード数 {nodes} 評価値 {score} 読み筋 {line}{mate}"
        )
    }

    /// Adds what is said about move `index`. It follows the move, so it is a comment on the next position.
    fn annotate_move(&self, record: &mut Record, index: usize, language: Language) {
        let Some(verdict) = self.verdicts.get(index) else { return };
        let Some(commentary) = &verdict.commentary else { return };
        if let Some(mark) = verdict.mark() {
            let [from, to] = self.rates_around(index).map(WinRate::percent);
            let name = mark.name(language);
            record.add_comment(index + 1, &format!("{MARK}{name} ({from}% → {to}%)"));
        }
        for sentence in &commentary.sentences {
            record.add_comment(index + 1, &format!("{MARK}{}", sentence.labelled(language)));
        }
        if let Some(better) = &verdict.better {
            record.add_variation(
                index,
                shortened(better),
                &format!("{MARK}{}", better_line_comment(language)),
            );
        }
        if let Some(refutation) = &commentary.refutation {
            let comment = format!("{MARK}{}", refutation_comment(language));
            record.add_variation(index, shortened(refutation), &comment);
        }
    }

    /// Adds what would have followed the last position, and its mate as a variation.
    fn annotate_end(&self, record: &mut Record, language: Language) {
        let end = self.verdicts.len();
        for sentence in &self.final_sentences {
            record.add_comment(end, &format!("{MARK}{}", sentence.labelled(language)));
        }
        if self.record.foul().is_some() {
            record.add_comment(end, &format!("{MARK}{}", self.outcome(language)));
        } else if self.positions[end].mating_side().is_some() && !self.record.has_pass() {
            let mate = self.positions[end].assessment.best_moves();
            record.add_variation(end, mate, &format!("{MARK}{}", final_line_comment(language)));
        }
    }

    /// The record with the review in its comments and variations, as [`Record::to_kif`] writes it.
    pub fn to_kif(&self, language: Language) -> Vec<u8> {
        let language = language.for_record(&self.record);
        let mut record = self.record.clone();
        remove_earlier_review(&mut record);
        let engine = free_engine_index(&record);
        let judge = if self.judge.starts_with(ENGINE) {
            self.judge.clone()
        } else {
            format!("{ENGINE} ({})", self.judge)
        };
        for passage in self.story() {
            let (tag, paragraph) = (story_tag(language), passage.paragraph(language));
            record.add_comment(0, &format!("{MARK}{tag}{paragraph}"));
        }
        record.add_comment(0, &format!("*Engines {engine} {judge}"));
        self.for_each_position(|index, position| {
            record.add_comment(index, &self.analysis_comment(engine, index, position));
            if let Some(threat) = self.threat_sentence(index, position) {
                record.add_comment(index, &format!("{MARK}{}", threat.labelled(language)));
            }
            self.annotate_move(&mut record, index, language);
        });
        self.annotate_end(&mut record, language);
        record.to_kif()
    }
}
