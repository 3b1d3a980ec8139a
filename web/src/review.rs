//! A [`Review`] as a page: what `assets/review.js` is told about the game.

use std::collections::BTreeMap;

use extensions::commentary::{Branch, Sentence, Source};
use extensions::document::{Block, QuizReplies, Step};
use extensions::json::Chance;
use extensions::review::{Digest, Label, Mark, MateSlip, Passage, Review, StoryPart};
use extensions::saliency::Legend;
use extensions::{Basis, Language};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_with::skip_serializing_none;
use shogi::{Color, Position};

use crate::page::{self, Frame};
use crate::sentence::{SentenceData, heat_by_place};

/// How much of a position's best line is shown.
const MAX_BEST_PLIES: usize = 9;

/// Pairs are Black's and then White's.
#[derive(Serialize)]
struct Data<'a> {
    start: String,
    sides: [&'static str; 2],
    names: [&'a str; 2],
    facts: Vec<String>,
    judge: &'a str,
    /// The number of the first move.
    first: u32,
    /// Whether the board is seen from White's side at first.
    flipped: bool,
    story: Vec<PassageData>,
    moments: Vec<Moments>,
    /// What the heat map's warm and cool ends mean.
    legend: [String; 2],
    blocks: Vec<Block>,
    /// Each is a [`PositionData`] or a [`MoveData`], kept as text since a game has many.
    positions: Vec<Box<RawValue>>,
    moves: Vec<Box<RawValue>>,
    digest: Digest,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub(crate) struct PassageData {
    part: StoryPart,
    text: String,
    /// The position that it speaks of.
    index: Option<usize>,
    sentences: Vec<SentenceData>,
}

impl PassageData {
    pub(crate) fn story(review: &Review, language: Language) -> Vec<Self> {
        review.story().iter().map(|passage| Self::new(review, passage, language)).collect()
    }

    fn new(review: &Review, passage: &Passage, language: Language) -> Self {
        let position = review.position(passage.index.unwrap_or(0));
        let sentence = |sentence: &&Sentence| SentenceData::new(sentence, &position, language);
        Self {
            part: passage.part,
            text: passage.text.get(language),
            index: passage.index,
            sentences: passage.sentences.iter().map(sentence).collect(),
        }
    }
}

/// Moves that the reader is led to, under one heading.
#[derive(Serialize)]
struct Moments {
    heading: String,
    indices: Vec<usize>,
}

impl Moments {
    /// The mistakes of `viewpoint` come first. No heading is left without a move.
    fn list(review: &Review, viewpoint: Option<Color>, language: Language) -> Vec<Self> {
        let mut list = Vec::new();
        let mut turning_points = review.turning_points.clone();
        let mut heading = language.pick("Turning points", "勝負の分かれ目");
        if let Some(side) = viewpoint {
            let name = review.record.player(side).unwrap_or(language.side(side));
            list.push(Self {
                heading: language.pick(format!("{name}'s mistakes"), format!("{name}の反省点")),
                indices: review.mistakes_of(side),
            });
            turning_points.retain(|&index| review.mover(index) != side);
            heading = language.pick("The opponent's mistakes", "相手のミス");
        }
        list.push(Self { heading: heading.into(), indices: turning_points });
        list.push(Self {
            heading: language.pick("Fine moves", "好手").into(),
            indices: review.good_moves().collect(),
        });
        list.retain(|moments| !moments.indices.is_empty());
        list
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
struct PositionData {
    /// Black's.
    rate: Chance,
    basis: Basis,
    visits: u64,
    pv: Vec<Step>,
    threat: Option<SentenceData>,
    /// From -100 to 100, by place.
    heat: BTreeMap<String, i32>,
    comment: Option<String>,
}

impl PositionData {
    fn new(review: &Review, index: usize, position: &Position, language: Language) -> Self {
        let assessment = &review.positions[index].assessment;
        let best = assessment.best_moves();
        let comment = review.peoples_comments(index).collect::<Vec<_>>().join("\n");
        let threat = review.threat_sentence(index, position);
        Self {
            rate: review.black_rate(index).of(Color::Black).into(),
            basis: review.basis(index),
            visits: assessment.visits(),
            pv: Step::of_moves(position, &best[..best.len().min(MAX_BEST_PLIES)], language),
            threat: threat.map(|sentence| SentenceData::new(&sentence, position, language)),
            heat: heat_by_place(&review.maps[index]),
            comment: (!comment.trim().is_empty()).then_some(comment),
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
struct MoveData {
    step: Step,
    label: Option<Label>,
    /// In a handicap game: the mover's win rate before and after, allowing for the handicap.
    levelled: Option<[Chance; 2]>,
    time: Option<String>,
    slip: Option<MateSlip>,
    good: bool,
    /// What the move is called.
    name: Option<&'static str>,
    /// The move at which a repeated mistake is explained.
    told_at: Option<usize>,
    better: Option<Step>,
    sentences: Option<Vec<SentenceData>>,
    tree: Option<Vec<BranchData>>,
    quiz: Option<QuizReplies>,
}

impl MoveData {
    fn new(
        review: &Review,
        index: usize,
        position: &Position,
        seconds: Option<u32>,
        language: Language,
    ) -> Self {
        let verdict = &review.verdicts[index];
        let commentary = verdict.commentary.as_ref();
        let sentence = |sentence| SentenceData::new(sentence, position, language);
        let tree = commentary.and_then(|commentary| commentary.tree.as_ref());
        let quiz = commentary.and_then(|commentary| commentary.quiz.as_ref());
        Self {
            step: Step::new(position, verdict.mv, language),
            label: verdict.blame(),
            levelled: review.levelled_rates(index).map(|rates| rates.map(Chance::from)),
            time: seconds.map(clock_text),
            slip: verdict.slip,
            good: verdict.mark() == Some(Mark::Good),
            name: verdict.mark().map(|mark| mark.name(language)),
            told_at: verdict.told_at(),
            better: verdict
                .better
                .as_ref()
                .map(|line| Step::new(position, line.moves[0], language)),
            sentences: commentary
                .map(|commentary| commentary.sentences.iter().map(sentence).collect()),
            tree: tree.map(|branches| BranchData::list(position, branches, language)),
            quiz: quiz.map(|quiz| quiz.replies(position, language)),
        }
    }
}

#[derive(Serialize)]
struct BranchData {
    tag: &'static str,
    source: Source,
    pass: bool,
    verdict: String,
    steps: Vec<Step>,
    children: Vec<BranchData>,
}

impl BranchData {
    fn list(parent: &Position, branches: &[Branch], language: Language) -> Vec<Self> {
        let data = |branch: &Branch| {
            let origin = branch.origin(parent);
            let mut line = if branch.pass { vec![None] } else { Vec::new() };
            line.push(Some(branch.mv()));
            line.extend(branch.continuation().iter().copied().map(Some));
            Self {
                tag: branch.tag(language),
                source: branch.source,
                pass: branch.pass,
                verdict: branch.verdict(&origin, language),
                steps: Step::of_line(parent, line, language),
                children: Self::list(&origin.after(branch.mv()), &branch.children, language),
            }
        };
        branches.iter().map(data).collect()
    }
}

/// 0:03, 12:34 or 1:02:03.
fn clock_text(seconds: u32) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// One self-contained HTML file. With a `viewpoint`, it shows that side first.
pub fn review_page(review: &Review, viewpoint: Option<Color>, language: Language) -> String {
    let record = &review.record;
    let (language, times) = (language.for_record(record), record.times());
    let mut positions = Vec::new();
    let mut moves = Vec::new();
    review.for_each_position(|index, position| {
        let data = PositionData::new(review, index, position, language);
        positions.push(to_raw_value(&data).expect("plain data"));
        if index < review.verdicts.len() {
            let data = MoveData::new(review, index, position, times[index], language);
            moves.push(to_raw_value(&data).expect("plain data"));
        }
    });
    let (start, sides) = (record.start(), [Color::Black, Color::White]);
    let Legend { warm, cool } = Legend::of_adjusted_map(language);
    let data = Data {
        start: start.sfen(),
        sides: page::sides(language),
        names: sides.map(|color| record.player(color).unwrap_or("")),
        facts: [review.setting(language), vec![review.outcome(language)]].concat(),
        judge: &review.judge,
        first: start.move_number(),
        flipped: viewpoint == Some(Color::White),
        story: PassageData::story(review, language),
        moments: Moments::list(review, viewpoint, language),
        legend: [warm, cool.unwrap_or_default()],
        blocks: review.scorecard(language),
        positions,
        moves,
        digest: review.digest(language),
    };
    let script = concat!(include_str!("../assets/review.js"), include_str!("../assets/handout.js"));
    Frame::saved(script).html(&review.title(language), language, data)
}

/// The digest in a page from [`review_page`], unless it has none of the current version.
pub fn digest_in(html: &str) -> Option<Digest> {
    #[derive(Deserialize)]
    struct Stored {
        digest: Digest,
    }
    let Stored { digest } = serde_json::from_str(page::data_in(html)?).ok()?;
    digest.is_current().then_some(digest)
}
