//! Checking a judge's answer by the rules, since a host ends the game at an illegal one.

use shogi::text::excerpt;
use shogi::{EnteringKingRule, Position};

/// The `bestmove` line for the `words` after that keyword. An illegal move to ponder on is left out.
pub(super) fn best_move(
    position: &Position,
    rule: EnteringKingRule,
    words: &[&str],
) -> Result<String, String> {
    let mv = match *words {
        ["resign", ..] => return Ok("bestmove resign".into()),
        // It may have been told another rule than we have.
        ["win", ..]
            if position.can_declare(rule) || position.can_declare(EnteringKingRule::default()) =>
        {
            return Ok("bestmove win".into());
        }
        ["win", ..] => return Err("made an illegal declaration of a win".into()),
        [] => return Err("answered with no move".into()),
        [mv, ..] => {
            position.parse_move(mv).map_err(|error| format!("answered wrongly: {error}"))?
        }
    };
    let reply = match *words {
        [_, "ponder", reply, ..] => position.after(mv).parse_move(reply).ok(),
        _ => None,
    };
    Ok(reply.map_or(format!("bestmove {mv}"), |reply| format!("bestmove {mv} ponder {reply}")))
}

/// The `checkmate` line for the `words` after that keyword.
pub(super) fn checkmate(position: &Position, words: &[&str]) -> Result<String, String> {
    let line = format!("checkmate {}", words.join(" "));
    let mut end = position.clone();
    let is_sound = match *words {
        ["nomate" | "timeout" | "notimplemented"] => true,
        // Problems' answers leave out a futile interposition, so the line may end in a mere check.
        _ => {
            words.iter().all(|mv| end.play_usi(mv).is_ok())
                && words.len() % 2 == 1
                && end.in_check()
        }
    };
    if is_sound { Ok(line) } else { Err(format!("answered wrongly: `{}`", excerpt(&line))) }
}

#[test]
fn only_legal_answers_pass() {
    let position = Position::parse("4k4/9/4P4/9/9/9/9/9/4K4 b G 1").unwrap();
    let words = |text: &'static str| text.split_whitespace().collect::<Vec<_>>();
    let best = |text| best_move(&position, EnteringKingRule::default(), &words(text)).ok();
    assert_eq!(best("5i5h ponder 5a4a").unwrap(), "bestmove 5i5h ponder 5a4a");
    assert_eq!(best("5i5h ponder 5a5b").unwrap(), "bestmove 5i5h");
    assert_eq!(["win", "", "5i5g", "(none)"].map(best), [None, None, None, None]);
    let mates =
        ["G*5b", "nomate", "", "G*1e", "R*5b"].map(|it| checkmate(&position, &words(it)).is_ok());
    assert_eq!(mates, [true, true, false, false, false]);
}
