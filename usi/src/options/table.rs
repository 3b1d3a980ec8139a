//! Every option, declared once: its help, its name, its field with its type, and its default.
//! The reply to `usi`, the reading of `setoption` and docs/options.md all come from here.

use std::path::PathBuf;

use engine::{BackendChoice, MateGate, Opening};
use extensions::saliency::Method;
use nn::{InstructionSet, Precision};
use shogi::EnteringKingRule;

use super::choices::{BoardMode, HostLanguage};
use super::value::{Assignments, Devices, FileName, Spin, Value};

/// One option, as the protocol sees it.
pub(super) struct Declaration {
    pub(super) name: &'static str,
    pub(super) help: &'static str,
    pub(super) value: fn(&Options) -> &dyn Value,
    pub(super) value_mut: fn(&mut Options) -> &mut dyn Value,
}

/// Makes [`Options`] with a field for each entry, its `Default`, and `DECLARATIONS`.
macro_rules! options {
    ($($(#[doc = $help:literal])+ $name:literal $field:ident: $type:ty = $default:expr,)*) => {
        /// A valid value for every option.
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct Options {
            $(pub(crate) $field: $type,)*
            /// What relative paths start from. Empty is the working directory.
            pub(super) base_folder: PathBuf,
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* base_folder: PathBuf::new() }
            }
        }

        pub(super) const DECLARATIONS: &[Declaration] = &[$(Declaration {
            name: $name,
            help: concat!($($help),+).trim_ascii(),
            value: |options| &options.$field,
            value_mut: |options| &mut options.$field,
        }),*];
    };
}

options! {
    /// Megabytes for the tree, the evaluation cache and the mate tables together. They are taken
    /// as needed.
    "USI_Hash" hash_megabytes: Spin<16, 1_048_576> = Spin(1024),
    /// Tells the host that the engine can think on the opponent's time.
    "USI_Ponder" ponder: bool = false,
    /// Search threads. Set it to the number of cores, less `MateThreads`. Each GPU gets at least
    /// two.
    "Threads" threads: Spin<1, 256> = Spin(1),
    /// Lines shown. Each gets at least a quarter of the best one's playouts.
    "MultiPV" multi_pv: Spin<1, 600> = Spin(1),
    /// The network: `embedded`, an installed name, or the path of an ONNX file. Empty is the best
    /// one installed, else the embedded one.
    "Model" model: FileName = FileName::default(),
    /// 0 is full strength. 1, a beginner, to 10 play games as people do; analysis stays at full
    /// strength.
    "Level" level: Spin<0, 10> = Spin(0),
    /// What a level plays: `static` is 居飛車, and `ranging` is 振り飛車.
    "LevelOpening" level_opening: Opening = Opening::Any,
    /// Another USI engine, which then chooses the moves and the scores while Kansosen comments.
    "Judge" judge: FileName = FileName::default(),
    /// Its options, as `NAME=VALUE;NAME=VALUE`.
    "JudgeOptions" judge_options: Assignments = Assignments::default(),
    /// What runs the network. `auto` takes the fastest of `native` and the GPU backends that
    /// work, else `ort-cpu`, and says which.
    "Backend" backend: BackendChoice = BackendChoice::Auto,
    /// The GPUs to use, as numbers with commas. Empty is the fastest one.
    "Devices" devices: Devices = Devices(Vec::new()),
    /// ONNX Runtime's library, or its folder. Empty looks beside the program, then at `ORT_DYLIB_PATH`.
    "OrtLibrary" runtime_library: FileName = FileName::default(),
    /// Forces the native backend's instruction set.
    "Kernels" kernels: Option<InstructionSet> = None,
    /// The native backend's narrowest arithmetic. `int8` is nearly twice as fast as `int16` on
    /// the strong model. `neon` and `portable` always use `float32`.
    "Precision" precision: Precision = Precision::Int8,
    /// Positions evaluated together. 0 is 2 to 8 on a CPU, by the model, and 256 on a GPU.
    "BatchSize" batch_size: Spin<0, 4096> = Spin(0),
    /// An opening book in YaneuraOu's text or binary format. It is not used for analysis.
    "BookFile" book_file: FileName = FileName::default(),
    /// The book is left after this move.
    "BookMoves" book_moves: Spin<0, 10_000> = Spin(10_000),
    /// A book move may score this much less than the best one.
    "BookEvalDiff" book_eval_diff: Spin<0, 99_999> = Spin(0),
    /// Looks a position that the book lacks up with the sides exchanged.
    "FlippedBook" flipped_book: bool = true,
    /// Threads of the df-pn pool. 0 serves its queue between batches, which is repeatable.
    "MateThreads" mate_threads: Spin<0, 64> = Spin(1),
    /// Which leaves are searched for a mate.
    "MateGate" mate_gate: MateGate = MateGate::Network,
    /// Sends the gate's counts after each search.
    "MateStats" mate_stats: bool = false,
    /// Sends a map of the pieces and squares that matter, as JSON.
    "Saliency" saliency: Option<Method> = None,
    /// Sends the threat and the commented tree, as JSON.
    "CommentTree" comment_tree: bool = false,
    /// Sends sentences about the position. `ja` is UTF-8, for ShogiHome; `ja-sjis` is for
    /// ShogiGUI and Shogidokoro.
    "Commentary" commentary: Option<HostLanguage> = None,
    /// Serves the live board for the position being searched. `open` opens it in the browser;
    /// `serve` only sends its address.
    "Board" board: Option<BoardMode> = None,
    /// How an entered king wins.
    "EnteringKingRule" entering_king: EnteringKingRule = EnteringKingRule::Points27,
    /// The game is drawn after this many moves. 0 is no limit.
    "MaxMovesToDraw" max_moves: Spin<0, 100_000> = Spin(0),
    /// What a draw is worth when the engine is Black, in thousandths of a win.
    "Draw_Value_Black" draw_value_black: Spin<0, 1000> = Spin(500),
    /// The same when it is White.
    "Draw_Value_White" draw_value_white: Spin<0, 1000> = Spin(500),
    /// A file to which the USI dialogue and our diagnostics are appended, with their times.
    "LogFile" log_file: FileName = FileName::default(),
    /// Milliseconds kept back at each move. Raise it for games over a network.
    "MoveOverhead" move_overhead: Spin<0, 10_000> = Spin(50),
    /// Resigns a timed game below this win rate, in thousandths.
    "Resign_Threshold" resign_threshold: Spin<0, 1000> = Spin(0),
    /// K in `cp = K ln(p / (1 - p))`.
    "Eval_Coef" eval_coef: Spin<1, 10_000> = Spin(600),
    /// PUCT's exploration, in hundredths.
    "C_init" c_init: Spin<0, 1000> = Spin(100),
    /// The visits over which exploration grows.
    "C_base" c_base: Spin<1, 10_000_000> = Spin(28288),
    /// How much less than its parent an unvisited move is worth, in hundredths.
    "C_fpu_reduction" c_fpu_reduction: Spin<0, 100> = Spin(27),
    /// `C_init` at the root.
    "C_init_root" c_init_root: Spin<0, 1000> = Spin(85),
    /// `C_base` at the root.
    "C_base_root" c_base_root: Spin<1, 10_000_000> = Spin(25617),
    /// `C_fpu_reduction` at the root.
    "C_fpu_reduction_root" c_fpu_reduction_root: Spin<0, 100> = Spin(0),
    /// The policy's temperature, in hundredths.
    "Softmax_Temperature" softmax_temperature: Spin<10, 1000> = Spin(110),
}
