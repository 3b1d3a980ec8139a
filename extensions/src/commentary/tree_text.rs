//! A commented tree as indented lines of text.

use shogi::Position;

use super::tree::Branch;
use crate::Language;

/// The most moves on one line of text, and the most if they are a proved mate.
const MAX_PLIES: usize = 7;
const MAX_MATE_PLIES: usize = 15;

/// An unbranched run of moves stays on one line.
pub(super) fn tree_lines(root: &Position, branches: &[Branch], language: Language) -> Vec<String> {
    indented(root, branches, "", language)
}

fn indented(
    parent: &Position,
    branches: &[Branch],
    indent: &str,
    language: Language,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, branch) in branches.iter().enumerate() {
        let origin = branch.origin(parent);
        let mut moves = vec![branch.mv()];
        let mut last = branch;
        while let [only] = &last.children[..] {
            moves.push(only.mv());
            last = only;
        }
        let end = origin.after_line(&moves);
        let room = if last.line.score.is_proved() { MAX_MATE_PLIES } else { MAX_PLIES };
        moves.extend(last.continuation().iter().take(room - moves.len()));

        let (joint, stem) =
            if index + 1 == branches.len() { ("└ ", "  ") } else { ("├ ", "│ ") };
        let is_tagged = indent.is_empty() || branch.pass;
        let tag = if is_tagged { format!("{}: ", branch.tag(language)) } else { String::new() };
        let (line, verdict) = (language.line(&origin, &moves), branch.verdict(&origin, language));
        lines.push(format!("{indent}{joint}{tag}{line} ({verdict})"));
        lines.extend(indented(&end, &last.children, &format!("{indent}{stem}"), language));
    }
    lines
}
