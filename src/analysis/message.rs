//! The lines of `analysis`: queries and cancels in, answers out, and the ids that join them.

use std::collections::HashMap;

use anyhow::{Context, Result};
use extensions::commentary::json::ExplanationJson;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::answer::Answer;

/// A query's id, which goes back exactly as it came.
#[derive(Clone)]
pub struct Id {
    text: Box<RawValue>,
    /// What ids are compared by. It ignores spaces and, where it can, the order of fields.
    key: String,
}

/// Whether `value` holds a float. Such an id is compared as text, since parsing may lose digits.
fn has_float(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_float),
        Value::Object(fields) => fields.values().any(has_float),
        _ => value.is_f64(),
    }
}

impl Id {
    fn new(text: &RawValue) -> Self {
        let key = match serde_json::from_str::<Value>(text.get()) {
            Ok(mut value) if !has_float(&value) => {
                value.sort_all_objects();
                value.to_string()
            }
            _ => text.get().split_whitespace().collect(),
        };
        Self { text: text.to_owned(), key }
    }
}

impl Default for Id {
    fn default() -> Self {
        Self::new(RawValue::NULL)
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

pub enum Message {
    Blank,
    /// For the queries with this id, or for all.
    Cancel(Option<Id>),
    Query {
        id: Id,
        text: String,
    },
}

impl Message {
    pub fn read(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Ok(Self::Blank);
        }
        let fields: HashMap<String, &RawValue> =
            serde_json::from_str(text).context("not JSON, or not an object")?;
        let id = fields.get("id").map(|id| Id::new(id));
        Ok(match fields.get("cancel") {
            Some(cancel) if cancel.get() == "true" => Self::Cancel(id),
            Some(cancel) if !matches!(cancel.get(), "null" | "false") => {
                Self::Cancel(Some(Id::new(cancel)))
            }
            _ => Self::Query { id: id.unwrap_or_default(), text: text.into() },
        })
    }
}

/// The line that answers the query `id`.
pub fn answer(id: &Id, result: Result<ExplanationJson>, cancelled: bool) -> String {
    let id = Some(&*id.text);
    let answer = match result {
        Ok(explanation) => {
            Answer { id, explanation: Some(explanation), cancelled, ..Answer::default() }
        }
        Err(error) => Answer { id, error: Some(format!("{error:#}")), ..Answer::default() },
    };
    serde_json::to_string(&answer).expect("plain data")
}
