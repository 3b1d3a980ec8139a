//! The live board's local server.
//!
//! `routes.rs` lists the requests, and `guard.rs` decides who may make them. The user's work is a
//! *study* (`studies.rs`). Searches are *tasks* on one thread (`tasks.rs`), and a whole game's
//! review runs beside them (`reviews.rs`).

mod calls;
mod edits;
mod files;
mod findings;
mod followed;
mod guard;
mod library;
mod practice;
mod problems;
mod reviews;
mod routes;
mod studies;
mod study_view;
mod tasks;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use extensions::Language;
use extensions::analysis::{Analyst, Assessment, Network};
use extensions::live::Companion;
use shogi::Position;
use shogi::record::Record;

use followed::Followed;
use guard::Guard;
use library::Library;
use practice::Practice;
pub use practice::drill_set_file;
use reviews::Reviews;
use studies::Studies;
use tasks::Tasks;

/// Why a request failed, in words for the user.
type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// What the server needs of the program that runs it. A request can name an engine only by its
/// place among [`Resources::engines`].
pub trait Resources: Send + Sync {
    /// The names of the models and the judge that the user may choose. The first is the default.
    fn engines(&self) -> Vec<String>;

    /// Loads an engine for the board.
    ///
    /// # Errors
    /// It does not load.
    fn companion(&self, engine: usize) -> Result<Companion, Refusal>;

    /// Loads an engine for a review.
    ///
    /// # Errors
    /// It does not load.
    fn reviewers(&self, engine: usize) -> Result<(Vec<Box<dyn Analyst>>, Network), Refusal>;

    /// Each game in a file that was dropped on the page, or what is wrong with it.
    fn read_records(&self, bytes: Vec<u8>) -> Vec<Result<Record, String>>;
}

/// How a server starts.
pub struct BoardSettings {
    /// 0 takes any free one.
    pub port: u16,
    /// The language of a page that asks for none.
    pub language: Language,
    /// Where the user's work is kept.
    pub data_folder: PathBuf,
    /// The games that the user named, each with its file's name, or what is wrong with it.
    pub games: Vec<Result<(String, Record), String>>,
}

/// What the requests share.
struct App {
    guard: Guard,
    language: Language,
    resources: Arc<dyn Resources>,
    library: Library,
    studies: Studies,
    practice: Practice,
    tasks: Tasks,
    reviews: Reviews,
    followed: Arc<Followed>,
}

/// A running server. It stops when this is dropped.
pub struct LiveBoard {
    app: Arc<App>,
    /// `None` once it has been shut down.
    runtime: Option<tokio::runtime::Runtime>,
}

impl LiveBoard {
    /// Starts listening, on loopback only.
    ///
    /// # Errors
    /// The port is taken, or the folder for the user's work cannot be made.
    pub fn start(settings: BoardSettings, resources: Arc<dyn Resources>) -> io::Result<Self> {
        let studies = Studies::in_folder(settings.data_folder.join("studies"))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, settings.port))
            .map_err(|error| io::Error::other(format!("port {}: {error}", settings.port)))?;
        listener.set_nonblocking(true)?;
        let followed = Arc::<Followed>::default();
        let app = Arc::new(App {
            guard: Guard::new(listener.local_addr()?.port()),
            language: settings.language,
            library: Library::new(settings.games),
            studies,
            practice: Practice::new(&settings.data_folder),
            tasks: Tasks::start(Arc::clone(&resources), Arc::clone(&followed)),
            reviews: Reviews::default(),
            resources,
            followed,
        });
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(axum::serve(listener, routes::router(&app)).into_future());
        Ok(Self { app, runtime: Some(runtime) })
    }

    /// The page's address, with its secret.
    pub fn address(&self) -> String {
        self.app.guard.address()
    }

    /// Says which position a GUI is analysing, and what its search has found so far.
    pub fn follow(&self, position: &Position, assessment: Option<Assessment>) {
        self.app.followed.set(position, assessment);
    }
}

impl Drop for LiveBoard {
    fn drop(&mut self) {
        self.app.reviews.stop();
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
