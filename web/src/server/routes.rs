//! The requests that the server answers, and their limits.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use extensions::Language;
use extensions::saliency::Legend;
use serde::Deserialize;
use serde_json::json;
use shogi::record::{Record, kif_extension};
use tokio_stream::StreamExt;

use super::calls::{self, Call};
use super::tasks::Task;
use super::{App, Refusal};
use crate::page;

const MAX_REQUEST_BYTES: usize = 1 << 20;
const MAX_RECORD_BYTES: usize = 8 << 20;

/// The page may talk to its own server and make pictures, and nothing else.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
                      connect-src 'self'; img-src data: blob:";

/// The board's own scripts. Each file uses only those before it, until `main.js` has run.
const SCRIPT: &str = concat!(
    include_str!("../../assets/live/server.js"),
    include_str!("../../assets/live/dialog.js"),
    include_str!("../../assets/live/study.js"),
    include_str!("../../assets/live/analysis.js"),
    include_str!("../../assets/live/moves.js"),
    include_str!("../../assets/live/review.js"),
    include_str!("../../assets/live/play.js"),
    include_str!("../../assets/live/setup.js"),
    include_str!("../../assets/live/library.js"),
    include_str!("../../assets/live/export.js"),
    include_str!("../../assets/live/practice.js"),
    include_str!("../../assets/live/main.js"),
);

#[derive(Deserialize)]
struct Asked {
    lang: Option<Language>,
    #[serde(default)]
    study: String,
}

type Shared = State<Arc<App>>;

pub(super) fn router(app: &Arc<App>) -> Router {
    let path = |name: &str| format!("/{}/{name}", app.guard.secret);
    Router::new()
        .route(&path(""), get(board_page))
        .route(&path("call"), post(call))
        .route(&path("task"), post(task))
        .route(&path("record"), post(record).layer(DefaultBodyLimit::max(MAX_RECORD_BYTES)))
        .route(&path("kif"), get(kif))
        .route(&path("review"), get(review_page))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(app), guard))
        .with_state(Arc::clone(app))
}

async fn guard(State(app): Shared, request: Request, next: Next) -> Response {
    let mut response = if app.guard.admits(request.uri().path(), request.headers()) {
        next.run(request).await
    } else {
        let advice = "Open the address that Kansosen printed.\nKansosen が表示したアドレスを開いてください。\n";
        (StatusCode::FORBIDDEN, advice).into_response()
    };
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Runs `work`, which may read files or replay games, off the thread that serves connections.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(answer)) => answer.into_response(),
        Ok(Err(refusal)) => (StatusCode::BAD_REQUEST, refusal.to_string()).into_response(),
        Err(bug) => {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("this is a bug: {bug}")).into_response()
        }
    }
}

impl Asked {
    fn language(&self, app: &App) -> Language {
        self.lang.unwrap_or(app.language)
    }
}

async fn board_page(State(app): Shared, Query(asked): Query<Asked>) -> Html<String> {
    let language = asked.language(&app);
    let Legend { warm, cool } = Legend::of_adjusted_map(language);
    let starts = Record::handicaps().map(|(name, sfen)| (language.handicap(name), sfen));
    let fields = json!({
        "engines": app.resources.engines(),
        "legend": [warm, cool.unwrap_or_default()],
        "starts": Vec::from_iter(starts),
        "sides": page::sides(language),
        "handicap_sides": page::sides(language.for_handicap()),
    });
    let style = include_str!("../../assets/live/live.css");
    let frame = page::Frame { script: SCRIPT, style, policy: POLICY };
    Html(frame.html(language.pick("Kansosen", "感想戦"), language, fields))
}

async fn call(State(app): Shared, Query(asked): Query<Asked>, Json(call): Json<Call>) -> Response {
    answer(move || calls::answer(&app, call, asked.language(&app)).map(Json)).await
}

/// The answer is a line of JSON for each finding. Closing the connection stops the task.
async fn task(State(app): Shared, Query(asked): Query<Asked>, Json(task): Json<Task>) -> Response {
    answer(move || {
        let (findings, stop_on_drop) = app.tasks.add(task, &app.studies, asked.language(&app))?;
        let lines = findings.map(move |finding| {
            let _kept_until_the_connection_closes = &stop_on_drop;
            Ok::<_, Infallible>(format!("{finding}\n"))
        });
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
    })
    .await
}

async fn record(State(app): Shared, Query(asked): Query<Asked>, bytes: Bytes) -> Response {
    answer(move || calls::bring(&app, bytes.into(), asked.language(&app)).map(Json)).await
}

fn download(extension: &str, content: impl IntoResponse) -> impl IntoResponse {
    (
        [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"kansosen.{extension}\""))],
        content,
    )
}

async fn kif(State(app): Shared, Query(asked): Query<Asked>) -> Response {
    answer(move || {
        let kif = app.studies.read(&asked.study)?.record.to_kif();
        Ok(download(kif_extension(&kif), kif))
    })
    .await
}

async fn review_page(State(app): Shared, Query(asked): Query<Asked>) -> Response {
    answer(move || {
        let record = app.studies.read(&asked.study)?.record;
        Ok(download("review.html", Html(app.reviews.page(record, asked.language(&app))?)))
    })
    .await
}
