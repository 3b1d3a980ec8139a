//! Getting an outside engine ready: its name, its options, and the wait while it loads.

use std::time::{Duration, Instant};

use engine::{Control, Score};
use shogi::text::excerpt;

use super::process::{Process, message_in};

const MAX_WAIT_FOR_USIOK: Duration = Duration::from_secs(10);
/// Building a TensorRT network takes minutes, in silence.
const MAX_LOADING_TIME: Duration = Duration::from_secs(1200);
/// After this long, the user is told what we are waiting for.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(10);
/// A message is held for this long: if the engine exits meanwhile, it belongs in the error.
const MESSAGE_DELAY: Duration = Duration::from_millis(300);

/// What an engine answers to `usi`.
#[derive(Default)]
pub(super) struct UsiReply {
    pub name: Option<String>,
    option_names: Vec<String>,
    /// The default of its `Eval_Coef`, if it has that option.
    eval_coef: Option<f32>,
}

fn is_eval_coef(name: &str) -> bool {
    name.eq_ignore_ascii_case("Eval_Coef")
}

fn positive_number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite() && *number > 0.0)
}

impl UsiReply {
    pub(super) fn ask(process: &mut Process) -> Result<Self, String> {
        let mut reply = Self::default();
        let started = Instant::now();
        process.send("usi");
        while started.elapsed() < MAX_WAIT_FOR_USIOK {
            match process.receive(MESSAGE_DELAY)? {
                Some(line) if line == "usiok" => return Ok(reply),
                Some(line) => reply.read(&line),
                None => {}
            }
        }
        Err(format!("did not say usiok in {} seconds", MAX_WAIT_FOR_USIOK.as_secs()))
    }

    fn read(&mut self, line: &str) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["id", "name", ref name @ ..] if !name.is_empty() => {
                self.name = Some(excerpt(&name.join(" ")))
            }
            ["option", "name", name, ref rest @ ..] => {
                self.option_names.push(name.into());
                if is_eval_coef(name) {
                    let default = rest.iter().skip_while(|&&word| word != "default").nth(1);
                    self.eval_coef = default.and_then(|default| positive_number(default));
                }
            }
            _ => {}
        }
    }

    /// The factor that brings the engine's centipawns to the usual scale, once it has been given
    /// the user's `options`.
    pub(super) fn centipawn_factor(&self, options: &[(String, String)]) -> f32 {
        let Some(default) = self.eval_coef else { return 1.0 };
        let chosen = options.iter().rfind(|(name, _)| is_eval_coef(name));
        Score::CENTIPAWN_SCALE
            / chosen.and_then(|(_, value)| positive_number(value)).unwrap_or(default)
    }

    /// The engine's own name for the option `name`, if it has it. Some put `USI_` before a name.
    pub(super) fn spelling_of(&self, name: &str) -> Option<&str> {
        let bare = |name: &str| name.trim_start_matches("USI_").to_lowercase();
        self.option_names.iter().map(String::as_str).find(|declared| bare(declared) == bare(name))
    }
}

/// Waits for `readyok`, and passes what the engine `name` says meanwhile to `tell`.
pub(super) fn wait_until_ready(
    process: &mut Process,
    name: &str,
    tell: &dyn Fn(&str),
    cancel: &Control,
) -> Result<(), String> {
    let started = Instant::now();
    let mut held_message = None;
    let mut has_announced_wait = false;
    process.send("isready");
    while started.elapsed() < MAX_LOADING_TIME {
        if cancel.is_stopped() {
            return Err("was no longer wanted".into());
        }
        let line = process.receive(MESSAGE_DELAY)?;
        if let Some(message) = held_message {
            tell(&format!("{name}: {message}"));
        }
        held_message = line.as_deref().and_then(message_in);
        if line.as_deref() == Some("readyok") {
            process.send("usinewgame");
            return Ok(());
        }
        if !has_announced_wait && started.elapsed() > NOTICEABLE_WAIT {
            tell(&format!(
                "kansosen: waiting up to {} minutes for {name} to load",
                MAX_LOADING_TIME.as_secs() / 60
            ));
            has_announced_wait = true;
        }
    }
    Err(format!("did not say readyok in {} minutes", MAX_LOADING_TIME.as_secs() / 60))
}
