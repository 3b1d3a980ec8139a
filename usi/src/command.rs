//! Reading a host's commands.

use std::time::Duration;

use engine::Clock;
use shogi::Color;
use shogi::text::excerpt;

/// Longer times are taken as this, which no clock arithmetic overflows on.
const MAX_MILLISECONDS: u64 = 1 << 36;
/// The time for a `go` that sets no limit.
const TIME_WITH_NO_LIMIT: Duration = Duration::from_secs(1);
/// The time for a `go` whose limits are all zero.
const TIME_WITH_ZERO_LIMIT: Duration = Duration::from_millis(100);

#[derive(Debug, PartialEq)]
pub(crate) enum Command<'a> {
    Usi,
    IsReady,
    SetOption { name: &'a str, value: &'a str },
    NewGame,
    Position(&'a str),
    Go(Go),
    PonderHit(Go),
    Stop,
    GameOver(&'a str),
    Quit,
    Ignored,
    Malformed(String),
}

/// The arguments of `go`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Go {
    /// As the host wrote them.
    pub text: String,
    /// `btime` and `wtime`.
    remaining: [Option<Duration>; 2],
    /// `binc` and `winc`.
    increment: [Option<Duration>; 2],
    byoyomi: Option<Duration>,
    moves_to_go: Option<u32>,
    /// `movetime`, or the time of `go mate`.
    pub move_time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// `movetime`, `nodes` or `depth` was 0. Such a limit is ignored if there is any other.
    has_zero_limit: bool,
    /// `searchmoves`.
    pub moves: Vec<String>,
    pub infinite: bool,
    pub ponder: bool,
    pub mate: bool,
    /// The first argument that made no sense. The search goes ahead without it.
    pub argument_error: Option<String>,
}

/// The first word of `text`, and the rest. Both are empty at the end.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl<'a> Command<'a> {
    /// Unknown words before a command are skipped, as the specification asks.
    pub(crate) fn parse(line: &'a str) -> Self {
        let mut rest = line;
        loop {
            let word;
            (word, rest) = first_word(rest);
            return match word {
                "usi" => Self::Usi,
                "isready" => Self::IsReady,
                "setoption" => Self::set_option(rest),
                "usinewgame" => Self::NewGame,
                "position" => Self::Position(rest),
                "go" => Self::Go(Go::parse(rest)),
                "ponderhit" => Self::PonderHit(Go::parse(rest)),
                "stop" => Self::Stop,
                "gameover" => Self::GameOver(rest),
                "quit" => Self::Quit,
                "debug" | "register" => Self::Ignored,
                "" if line.trim().is_empty() => Self::Ignored,
                "" => Self::Malformed(format!("unknown command `{}`", excerpt(line.trim()))),
                _ => continue,
            };
        }
    }

    fn set_option(text: &'a str) -> Self {
        let (keyword, rest) = first_word(text);
        let (name, rest) = first_word(rest);
        match (keyword, first_word(rest)) {
            ("name", ("value" | "", value)) if !name.is_empty() => Self::SetOption { name, value },
            _ => Self::Malformed(format!(
                "expected `setoption name NAME value VALUE`, not `setoption {}`",
                excerpt(text)
            )),
        }
    }
}

impl Go {
    fn parse(text: &str) -> Self {
        let mut go = Self { text: text.into(), ..Self::default() };
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            // A clock that has run out may arrive negative. The cast to `u64` makes it zero.
            let number = words.next_if(|next| next.parse::<f64>().is_ok_and(f64::is_finite));
            let number =
                number.and_then(|number| number.parse::<f64>().ok()).map(|number| number as u64);
            let time = number.map(|number| Duration::from_millis(number.min(MAX_MILLISECONDS)));
            let count =
                number.map(|number| number.min(u32::MAX.into()) as u32).filter(|&count| count > 0);
            match (word, number) {
                ("infinite", _) => go.infinite = true,
                ("ponder", _) => go.ponder = true,
                ("mate", _) => {
                    go.mate = true;
                    go.move_time = time.or(go.move_time);
                }
                ("searchmoves", _) => {
                    let is_move = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
                    go.moves
                        .extend(std::iter::from_fn(|| words.next_if(is_move)).map(String::from));
                }
                ("btime", Some(_)) => go.remaining[Color::Black.to_index()] = time,
                ("wtime", Some(_)) => go.remaining[Color::White.to_index()] = time,
                ("binc", Some(_)) => go.increment[Color::Black.to_index()] = time,
                ("winc", Some(_)) => go.increment[Color::White.to_index()] = time,
                ("byoyomi", Some(_)) => go.byoyomi = time,
                ("movetime" | "nodes" | "depth", Some(0)) => go.has_zero_limit = true,
                ("movetime", Some(_)) => go.move_time = time,
                ("movestogo", Some(_)) => go.moves_to_go = count,
                ("depth", Some(_)) => go.depth = count,
                ("nodes", Some(_)) => go.nodes = number,
                (
                    "btime" | "wtime" | "binc" | "winc" | "byoyomi" | "movetime" | "movestogo"
                    | "depth" | "nodes",
                    None,
                ) => {
                    go.argument_error.get_or_insert(format!("`{word}` needs a number"));
                }
                _ => {}
            }
        }
        if go.mate && go.has_zero_limit && go.nodes.is_none() {
            go.move_time.get_or_insert(TIME_WITH_ZERO_LIMIT);
        }
        go
    }

    /// Whether any time was given, even one of zero.
    pub(crate) fn has_clock(&self) -> bool {
        self.remaining
            .iter()
            .chain(&self.increment)
            .chain([&self.byoyomi, &self.move_time])
            .any(Option::is_some)
    }

    /// Whether it comes from a game, rather than from analysis.
    pub(crate) fn is_game(&self) -> bool {
        !self.infinite && self.moves.is_empty() && (self.has_clock() || self.ponder)
    }

    /// The clock of `turn`, or `None` if only other limits apply.
    pub(crate) fn clock(&self, turn: Color, overhead: Duration) -> Option<Clock> {
        let mut clock = Clock::default();
        clock.remaining = self.remaining[turn.to_index()].unwrap_or_default();
        clock.increment = self.increment[turn.to_index()].unwrap_or_default();
        clock.byoyomi = self.byoyomi.unwrap_or_default();
        clock.moves_to_go = self.moves_to_go;
        clock.move_time = self.move_time;
        clock.overhead = overhead;
        let has_time = self.move_time.is_some()
            || !(clock.remaining + clock.increment + clock.byoyomi).is_zero();
        if self.infinite || (!has_time && (self.nodes.is_some() || self.depth.is_some())) {
            return None;
        }
        if !has_time {
            let is_zero = self.has_clock() || self.has_zero_limit;
            clock.byoyomi = if is_zero { TIME_WITH_ZERO_LIMIT } else { TIME_WITH_NO_LIMIT };
        }
        Some(clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_the_rest_of_the_line() {
        let parsed = Command::parse("setoption  name Model value C:\\My  Models\\a.onnx\r");
        assert_eq!(parsed, Command::SetOption { name: "Model", value: "C:\\My  Models\\a.onnx" });
        assert_eq!(
            Command::parse("setoption name Model"),
            Command::SetOption { name: "Model", value: "" }
        );
        assert!(matches!(Command::parse("setoption Model x"), Command::Malformed(_)));
        assert_eq!(Command::parse("hello isready"), Command::IsReady);
    }

    #[test]
    fn go_takes_its_arguments_in_any_order() {
        let go = Go::parse("winc 5 searchmoves 7g7f P*5e wtime 900 colour btime -20 ponder");
        let clock = go.clock(Color::White, Duration::ZERO).unwrap();
        assert_eq!((clock.remaining.as_millis(), clock.increment.as_millis()), (900, 5));
        assert_eq!(
            (go.moves.join(" "), go.ponder, go.argument_error),
            ("7g7f P*5e".into(), true, None)
        );
        assert_eq!(Go::parse("btime 0 wtime 0 nodes 50").clock(Color::Black, Duration::ZERO), None);
        assert!(Go::parse("byoyomi soon").argument_error.unwrap().contains("byoyomi"));
    }

    #[test]
    fn a_limit_of_zero_is_a_clock_of_zero() {
        let clock = |text: &str| Go::parse(text).clock(Color::Black, Duration::ZERO);
        assert_ne!(clock("btime 0"), clock(""));
        for zero in ["movetime 0", "nodes 0", "depth 0", "movetime -5", "nodes 0 depth 0"] {
            assert_eq!(clock(zero), clock("btime 0"), "{zero}");
            assert_eq!(clock(&format!("byoyomi 700 {zero}")), clock("byoyomi 700"), "{zero}");
            assert_eq!(
                Go::parse(&format!("mate {zero}")).move_time,
                Some(TIME_WITH_ZERO_LIMIT),
                "{zero}"
            );
        }
    }

    #[test]
    fn go_mate_has_four_forms() {
        let limits = |text| {
            Some(Go::parse(text))
                .filter(|go| go.mate)
                .map(|go| (go.move_time.map(|time| time.as_millis()), go.nodes))
        };
        let forms = ["mate 300", "mate infinite", "mate", "mate nodes 7"].map(limits);
        assert_eq!(
            forms,
            [(Some(300), None), (None, None), (None, None), (None, Some(7))].map(Some)
        );
    }
}
