//! Japanese sentences. They keep to characters that Shift_JIS has.

use engine::Score;
use shogi::{Color, Move, PieceType, Position};

use super::{QUOTED, first, lead, passed};
use crate::Language::Japanese as JA;
use crate::explain::objection::Flaw;
use crate::explain::purpose::{Best, Purpose};
use crate::explain::{Objection, Remark, Role, Threat, ThreatKind};
use crate::formation::Formation;
use crate::language::percent;
use crate::tactics::Haul;

fn pieces(kinds: &[PieceType]) -> String {
    kinds.iter().map(|&kind| JA.piece(kind)).collect::<Vec<_>>().join("と")
}

/// 銀得, or 駒得 where it takes more than a word. `outcome` is 得 or 損.
fn balance(haul: &Haul, outcome: char) -> String {
    let name = |kind: &PieceType| JA.piece(kind.demote());
    match (&haul.won[..], &haul.given[..]) {
        ([won], []) => format!("{}{outcome}", name(won)),
        ([won], [given]) => format!("駒{outcome}（{}と{}の交換）", name(won), name(given)),
        _ => format!("駒{outcome}"),
    }
}

/// ▲５二金までの1手詰, or ▲…以下の11手詰.
fn mate(position: &Position, line: &[Move]) -> String {
    let joint = if line.len() > QUOTED { "以下" } else { "まで" };
    let shown = if line.len() > QUOTED { 3 } else { QUOTED };
    format!("{}{joint}の{}手詰", JA.line(position, first(line, shown)), line.len())
}

fn setting(formation: &Formation) -> String {
    let side = |color: Color| {
        let names = [formation.strategies[color.to_index()], formation.castles[color.to_index()]];
        let names: Vec<&str> = names.iter().flatten().map(|name| name.of(JA)).collect();
        (!names.is_empty()).then(|| format!("{}は{}", JA.side(color), names.join("に")))
    };
    let sides = match formation.castles {
        [Some(black), Some(white)] if black == white && formation.strategies == [None; 2] => {
            vec![format!("互いに{}", black.of(JA))]
        }
        _ => Color::iter().filter_map(side).collect(),
    };
    let parts: Vec<String> = formation
        .opening
        .map(|name| format!("戦型は{}", name.of(JA)))
        .into_iter()
        .chain(sides)
        .collect();
    if parts.is_empty() { String::new() } else { parts.join("、") + "で、" }
}

fn standing(position: &Position, score: Score, formation: &Formation) -> String {
    let (leader, rate, step) = lead(position, score.win_rate().get());
    let (setting, side) = (setting(formation), JA.side(leader));
    match (score, step) {
        (Score::WinRate(_), 0) => format!(
            "{setting}形勢は互角です（先手の勝率{}%）。",
            if leader == Color::Black { rate } else { 100 - rate }
        ),
        (Score::WinRate(_), 1) => {
            format!("{setting}{side}がやや指しやすい形勢です（勝率{rate}%）。")
        }
        (Score::WinRate(_), _) => format!(
            "{setting}形勢は{side}{}です（勝率{rate}%）。",
            ["有利", "優勢", "勝勢"][step - 2]
        ),
        _ => format!("{side}の勝ちを読み切っています。"),
    }
}

fn threat(position: &Position, threat: &Threat) -> String {
    let (attacker, defender) = (JA.side(threat.by), JA.side(!threat.by));
    let origin = if threat.passes() { passed(position) } else { position.clone() };
    match (threat.kind, &threat.haul) {
        (ThreatKind::Mate, _) if threat.by == position.turn() => {
            format!("{defender}玉には{}があります。", mate(&origin, &threat.line))
        }
        (ThreatKind::Mate, _) => {
            let (evasion, rest) = threat.line.split_at(1);
            format!(
                "{defender}玉はどう応じても詰みで、{}には{}です。",
                JA.line(position, evasion),
                mate(&position.after(evasion[0]), rest)
            )
        }
        (ThreatKind::Brinkmate, _) => {
            format!("{defender}玉は必至で、{}を受ける手がありません。", mate(&origin, &threat.line))
        }
        (_, None) if threat.only_checks => format!(
            "{defender}玉は詰めろ（{}）で、王手を続けるほかに受けがありません。",
            mate(&origin, &threat.line)
        ),
        (_, None) => {
            format!("{defender}玉は詰めろで、放置すると{}です。", mate(&origin, &threat.line))
        }
        (_, Some(haul)) => format!(
            "{attacker}は次に{}で{}を取る手を狙っています。",
            JA.line(&origin, &threat.line),
            pieces(&haul.won)
        ),
    }
}

/// What follows 最善は▲７六歩で、.
fn effect(position: &Position, Best { line, purpose }: &Best) -> Option<String> {
    let (after, rest) = (position.after(line.moves[0]), &line.moves[1..]);
    let (next, enemy) = (JA.line(&after, first(rest, 3)), JA.side(after.turn()));
    Some(match purpose {
        Purpose::Besieges { threat, defends } => {
            let name = if threat.kind == ThreatKind::Brinkmate { "必至" } else { "詰めろ" };
            let effect = if *defends {
                format!("詰めろ逃れの{name}になります")
            } else {
                format!("{enemy}玉に{name}がかかります")
            };
            format!("{effect}（次に{}）", mate(&passed(&after), &threat.line))
        }
        Purpose::StopsMate { proved: true } => "これで詰みは消えます".into(),
        Purpose::StopsMate { proved: false } => "詰めろを受けます".into(),
        Purpose::Forks([PieceType::KING, other]) => {
            format!("王手{}取りがかかります", JA.piece(*other))
        }
        Purpose::Forks([a, b]) if a == b => format!("{}の両取りがかかります", JA.piece(*a)),
        Purpose::Forks(targets) => format!("{}の両取りがかかります", pieces(targets)),
        Purpose::Recaptures(kind) => format!("{}を取り返します", JA.piece(*kind)),
        Purpose::Wins(haul) if haul.plies == 1 => format!("{}を取れます", pieces(&haul.won)),
        Purpose::Wins(haul) => format!(
            "以下{}と進めば{}になります",
            JA.line(&after, &rest[..haul.plies - 1]),
            balance(haul, '得')
        ),
        Purpose::Saves { piece, moves: true } => {
            format!("当たりになっている{}を逃がします", JA.piece(*piece))
        }
        Purpose::Saves { piece, moves: false } => format!("{}取りを受けます", JA.piece(*piece)),
        Purpose::Trades(ours, theirs) if ours.demote() == theirs.demote() => {
            format!("{}交換から{next}と進めます", JA.piece(ours.demote()))
        }
        Purpose::Trades(ours, theirs) => {
            format!("{}を交換して{next}と進めます", pieces(&[*ours, *theirs]))
        }
        Purpose::Sacrifices(kind) => format!("{}を捨てて{next}と進めます", JA.piece(*kind)),
        Purpose::Threatens(threat) => {
            let won = threat.haul.as_ref().map_or(&[][..], |haul| &haul.won);
            format!("次に{}で{}を取る狙いです", JA.line(&passed(&after), &threat.line), pieces(won))
        }
        Purpose::Pins(kind) => format!("{enemy}玉をにらんで{}を釘付けにします", JA.piece(*kind)),
        Purpose::Promotes(kind) => format!("{}を作ります", JA.piece(*kind)),
        Purpose::Castles(name) => format!("{}に組みます", name.of(JA)),
        Purpose::Chooses(name) => format!("{}に構えます", name.of(JA)),
        Purpose::Prepares(aim) => format!("次に{}を狙います", JA.line(&passed(&after), &[*aim])),
        Purpose::OffersPawn if line.moves[0].is_drop() => format!("歩を取らせて{next}と進めます"),
        Purpose::OffersPawn => format!("歩を突き捨てて{next}と進めます"),
        _ if rest.is_empty() => return None,
        Purpose::Checks => format!("王手をかけて{next}と進めます"),
        Purpose::Develops(step) => format!("{}{next}と進めます", step.phrase(JA)),
        Purpose::Evades => format!("王手を受けて{next}と進みます"),
        Purpose::Plain => format!("以下{next}が読み筋です"),
    })
}

fn objection(position: &Position, objection: &Objection) -> String {
    let Objection { role, line, best, flaw } = objection;
    let (mv, after, rest) =
        (JA.line(position, &line.moves[..1]), position.after(line.moves[0]), &line.moves[1..]);
    let (from, to) = (percent(*best), percent(line.score.win_rate().get()));
    let subject = match role {
        Role::Tempting => format!("{mv}は自然に見えますが、"),
        Role::Asked => format!("{mv}は、"),
        Role::Played => format!("本譜の{mv}は、"),
    };
    match flaw {
        Flaw::None => format!("{mv}は有力で、勝率は{to}%です。"),
        Flaw::AllowsMate => format!("{subject}{}で負けになります。", mate(&after, rest)),
        Flaw::MissesMate => format!("{subject}この詰みを逃します（勝率{to}%）。"),
        Flaw::Loses(haul) if haul.plies > 1 => {
            format!(
                "{subject}{}で{}になります（勝率{}）。",
                JA.line(&after, &rest[..haul.plies - 1]),
                balance(haul, '損'),
                if from == to { format!("{to}%") } else { format!("{from}%→{to}%") }
            )
        }
        // In a handicap game, a mistake may leave the win rate at 99%.
        _ if from == to => format!("{subject}優位を縮めてしまいます（勝率はまだ{to}%です）。"),
        _ if rest.is_empty() => format!("{subject}勝率が{from}%から{to}%に下がります。"),
        _ => format!(
            "{subject}{}と進んで勝率が{from}%から{to}%に下がります。",
            JA.line(&after, first(rest, 3))
        ),
    }
}

pub(super) fn say(remark: &Remark, position: &Position) -> String {
    let (mover, other) = (JA.side(position.turn()), JA.side(!position.turn()));
    match remark {
        Remark::Over(Score::Loss(_)) => format!("{mover}玉は詰んでおり、{other}の勝ちです。"),
        Remark::Over(Score::Win(_)) => format!("{mover}は入玉宣言で勝ちです。"),
        Remark::Over(Score::WinRate(engine::WinRate::EVEN)) => {
            "同一局面が4回現れ、千日手です。".into()
        }
        Remark::Over(Score::WinRate(rate)) => {
            format!(
                "連続王手の千日手で、{}の勝ちです。",
                if rate.get() > 0.5 { mover } else { other }
            )
        }
        Remark::Ending(ending) => ending.say(position, JA),
        Remark::Standing { score, formation, .. } => standing(position, *score, formation),
        Remark::Threat(found) => threat(position, found),
        Remark::Best { best, instead } => {
            let mv = JA.line(position, &best.line.moves[..1]);
            let subject = if *instead {
                format!("代えて{mv}が最善で")
            } else {
                format!("最善は{mv}で")
            };
            effect(position, best)
                .map_or_else(|| format!("{subject}す。"), |effect| format!("{subject}、{effect}。"))
        }
        Remark::Objection(found) => objection(position, found),
    }
}
