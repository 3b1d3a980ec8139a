//! Every option, declared once. The `usi` reply, parsing and docs/options.md all come from here.

pub(super) enum Kind {
    Check,
    Spin(u32, u32),
    Combo(&'static [&'static str]),
    Text,
    File,
}

pub(super) struct Spec {
    pub name: &'static str,
    pub kind: Kind,
    pub default: &'static str,
    pub help: &'static str,
}

const fn option(name: &'static str, kind: Kind, default: &'static str, help: &'static str) -> Spec {
    Spec { name, kind, default, help }
}

use Kind::*;

const BACKENDS: &[&str] = &["auto", "native", "ort-cpu", "cuda", "tensorrt", "directml", "coreml"];
const KERNELS: &[&str] = &["auto", "avx512-vnni", "avx512", "avx-vnni", "avx2", "neon", "portable"];
const RULES: &[&str] =
    &["NoEnteringKing", "CSARule24", "CSARule24H", "CSARule27", "CSARule27H", "TryRule"];

#[rustfmt::skip]
pub(super) const TABLE: &[Spec] = &[
    option("USI_Hash", Spin(16, 1 << 20), "1024", "Megabytes for the tree, the evaluation cache and the mate tables together. They are taken as needed."),
    option("USI_Ponder", Check, "false", "Tells the host that the engine can think on the opponent's time."),
    option("Threads", Spin(1, 256), "1", "Search threads. Set it to the number of cores, less `MateThreads`. Each GPU gets at least two."),
    option("MultiPV", Spin(1, 600), "1", "Lines shown. Each gets at least a quarter of the best one's playouts."),
    option("Model", File, "", "The network: `embedded`, an installed name, or the path of an ONNX file. Empty is the best one installed, else the embedded one."),
    option("Backend", Combo(BACKENDS), "auto", "What runs the network. `auto` takes a working GPU for a large model, else `native`, else `ort-cpu`, and says which."),
    option("Devices", Text, "0", "The GPUs to use, as numbers with commas."),
    option("OrtLibrary", File, "", "ONNX Runtime's library. Empty looks beside the program, then at `ORT_DYLIB_PATH`."),
    option("Kernels", Combo(KERNELS), "auto", "Forces the native backend's instruction set."),
    option("Precision", Combo(&["int8", "int16", "float32"]), "int8", "The native backend's narrowest arithmetic. `int8` is nearly twice as fast as `int16` on the strong model. `neon` and `portable` always use `float32`."),
    option("BatchSize", Spin(0, 4096), "0", "Positions evaluated together. 0 is 2 to 8 on a CPU, by the model, and 256 on a GPU."),
    option("BookFile", File, "", "An opening book in YaneuraOu's text format. It is not used for analysis."),
    option("MateThreads", Spin(0, 64), "1", "Threads of the df-pn pool. 0 serves its queue between batches, which is repeatable."),
    option("MateGate", Combo(&["network", "fixed5", "all", "off"]), "network", "Which leaves are searched for a mate."),
    option("MateStats", Check, "false", "Sends the gate's counts after each search."),
    option("Saliency", Combo(&["off", "gradient", "smoothgrad", "occlusion", "sarfa"]), "off", "Sends a map of the pieces and squares that matter, as JSON."),
    option("CommentTree", Check, "false", "Sends the threat and the commented tree, as JSON."),
    option("Commentary", Combo(&["off", "en", "ja", "ja-sjis"]), "off", "Sends sentences about the position. `ja` is UTF-8, for ShogiHome; `ja-sjis` is for ShogiGUI and Shogidokoro."),
    option("EnteringKingRule", Combo(RULES), "CSARule27", "How an entered king wins."),
    option("MaxMovesToDraw", Spin(0, 100_000), "0", "The game is drawn after this many moves. 0 is no limit."),
    option("MoveOverhead", Spin(0, 10_000), "50", "Milliseconds kept back at each move. Raise it for games over a network."),
    option("Resign_Threshold", Spin(0, 1000), "0", "Resigns a timed game below this win rate, in thousandths."),
    option("Eval_Coef", Spin(1, 10_000), "600", "K in `cp = K ln(p / (1 - p))`."),
    option("C_init", Spin(0, 1000), "100", "PUCT's exploration, in hundredths."),
    option("C_base", Spin(1, 10_000_000), "28288", "The visits over which exploration grows."),
    option("C_fpu_reduction", Spin(0, 100), "27", "How much less than its parent an unvisited move is worth, in hundredths."),
    option("C_init_root", Spin(0, 1000), "85", "`C_init` at the root."),
    option("C_base_root", Spin(1, 10_000_000), "25617", "`C_base` at the root."),
    option("C_fpu_reduction_root", Spin(0, 100), "0", "`C_fpu_reduction` at the root."),
    option("Softmax_Temperature", Spin(10, 1000), "110", "The policy's temperature, in hundredths."),
];
