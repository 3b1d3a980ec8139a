//! The annotated KIF: scores that ShogiGUI and ShogiHome graph, sentences, and our lines.

use engine::Score;
use shogi::notation::Notation;
use shogi::record::Record;
use shogi::{Color, Move, Position};

use super::Review;
use crate::Language;
use crate::explain::Basis;
use crate::language::percent;

/// Every sentence of ours starts so.
pub(super) const MARK: &str = "[Kansosen] ";
const ENGINE: &str = "Kansosen";
const LONGEST_LINE: usize = 11;
/// The comments on our two kinds of variation, in English and in Japanese.
const BETTER: [&str; 2] = ["The better line.", "最善の変化。"];
const PUNISHMENT: [&str; 2] = ["The best play after the mistake.", "悪手をとがめる変化。"];

/// Whether a comment has the shape of one of ours. A user's may start with the mark too.
pub(super) fn is_our_sentence(comment: &str) -> bool {
    let Some(text) = comment.strip_prefix(MARK) else { return false };
    let labels = [Basis::Proved, Basis::Searched, Basis::Network]
        .map(|basis| [Language::English, Language::Japanese].map(|it| basis.name(it)));
    let foul_endings = ["The review ends before it.", "その手前までを検討しました。"];
    labels.as_flattened().iter().any(|label| text.starts_with(&format!("[{label}] ")))
        || text.contains("% → ") && text.ends_with("%)")
        || [BETTER, PUNISHMENT].as_flattened().contains(&text)
        || foul_endings.iter().any(|ending| text.ends_with(ending))
}

/// The index and the name in ShogiGUI's `**Engines 0 name`.
fn declared_engine(comment: &str) -> Option<(usize, &str)> {
    let (index, name) = comment.strip_prefix("*Engines ")?.split_once(' ')?;
    Some((index.parse().ok()?, name))
}

fn analysed_by(comment: &str) -> Option<usize> {
    comment.strip_prefix("*解析 ")?.split(' ').next()?.parse().ok()
}

/// Removes what an earlier review wrote, and returns an engine index that nobody else has used.
fn clean(record: &mut Record) -> usize {
    let declared = |record: &Record| -> Vec<(usize, bool)> {
        let engines = record.comments(0).filter_map(declared_engine);
        engines.map(|(index, name)| (index, name.starts_with(ENGINE))).collect()
    };
    let engines = declared(record);
    let is_ours = |index: usize| engines.contains(&(index, true));
    let was_reviewed = engines.iter().any(|&(_, is_ours)| is_ours);
    record.remove_annotations(|comment, after_ours| {
        was_reviewed && is_our_sentence(comment)
            || analysed_by(comment)
                .or(declared_engine(comment).map(|(index, _)| index))
                .is_some_and(is_ours)
            || after_ours && comment.starts_with("#詰み=")
    });
    let analysed =
        (0..=record.moves().len()).flat_map(|ply| record.comments(ply)).filter_map(analysed_by);
    let taken: Vec<usize> =
        declared(record).into_iter().map(|(index, _)| index).chain(analysed).collect();
    (0..).find(|index| !taken.contains(index)).expect("a free index")
}

fn shortened(line: &engine::Line) -> &[Move] {
    let is_open = matches!(line.score, Score::WinRate(_));
    &line.moves[..if is_open { line.moves.len().min(LONGEST_LINE) } else { line.moves.len() }]
}

impl Review {
    /// ShogiGUI's line for the position with this index, and ShogiHome's for a mate.
    fn analysis(&self, engine: usize, index: usize, position: &Position) -> String {
        let (assessment, rate) = (&self.looks[index].assessment, self.black_rate(index));
        let pv = assessment.lines.first().map_or(&[][..], shortened);
        let (sign, winner) = if rate > 0.5 { ('+', Color::Black) } else { ('-', Color::White) };
        // ShogiHome knows only 先手 and 後手 here, and reads a count of 0 as White's win.
        let won = format!("\n#詰み={}勝ち", Language::Japanese.side(winner));
        let (score, mate) = match assessment.score {
            Score::WinRate(engine::WinRate::LOST | engine::WinRate::WON) => {
                (format!("{sign}詰"), won)
            }
            Score::WinRate(_) => {
                (Score::WinRate(engine::WinRate::new(rate)).centipawns().to_string(), String::new())
            }
            Score::Win(0) | Score::Loss(0) => (format!("{sign}詰 0"), won),
            Score::Win(plies) | Score::Loss(plies) => {
                (format!("{sign}詰 {plies}"), format!("{won}:{plies}手"))
            }
        };
        let agrees =
            if index > 0 && self.verdicts[index - 1].better.is_none() { "○" } else { "" };
        let (depth, nodes, line) =
            (pv.len().max(1), assessment.visits(), Notation::Kif.of_line(position, pv).join(" "));
        format!(
            "*解析 {engine} {agrees} 候補1 時間 00:00.0 深さ {depth}/{depth} ノード数 {nodes} 評価値 {score} 読み筋 {line}{mate}"
        )
    }

    /// The record with the review in its comments and variations, as [`Record::to_kif`] writes it.
    pub fn to_kif(&self, language: Language) -> Vec<u8> {
        let (mut record, language) = (self.record.clone(), language.for_record(&self.record));
        let engine = clean(&mut record);
        let judge = if self.judge.starts_with(ENGINE) {
            self.judge.clone()
        } else {
            format!("{ENGINE} ({})", self.judge)
        };
        record.add_comment(0, &format!("*Engines {engine} {judge}"));
        let labelled = |remark: &crate::explain::Remark, position: &Position| {
            format!("{MARK}{}", remark.labelled(position, language))
        };
        for (index, position) in self.positions().enumerate() {
            record.add_comment(index, &self.analysis(engine, index, &position));
            self.threat_at(index)
                .iter()
                .for_each(|threat| record.add_comment(index, &labelled(threat, &position)));
            let Some((verdict, explanation)) =
                self.verdicts.get(index).and_then(|it| Some((it, it.explanation.as_ref()?)))
            else {
                continue;
            };
            // A comment follows its move, and comes before the analysis of the position after it.
            let names = verdict.names(language);
            if !names.is_empty() {
                let [from, to] =
                    [index, index + 1].map(|at| self.looks[at].assessment.score.win_rate().get());
                record.add_comment(
                    index + 1,
                    &format!(
                        "{MARK}{} ({}% → {}%)",
                        names.join(", "),
                        percent(from),
                        percent(1.0 - to)
                    ),
                );
            }
            explanation
                .remarks
                .iter()
                .for_each(|remark| record.add_comment(index + 1, &labelled(remark, &position)));
            if let Some(better) = &verdict.better {
                record.add_variation(
                    index,
                    shortened(better),
                    &format!("{MARK}{}", language.pick(BETTER[0], BETTER[1])),
                );
            }
            if let Some(objection) = &explanation.objection {
                let comment = format!("{MARK}{}", language.pick(PUNISHMENT[0], PUNISHMENT[1]));
                record.add_variation(index, shortened(&objection.line), &comment);
            }
        }
        if self.record.foul().is_some() {
            record.add_comment(self.verdicts.len(), &format!("{MARK}{}", self.outcome(language)));
        }
        record.to_kif()
    }
}
