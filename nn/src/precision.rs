//! The arithmetic that the native backend may use.

/// The arithmetic of the convolutions. Where the kernels have no integers, it is always floats.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Default,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Precision {
    /// Bytes for large 1×1 convolutions, and 16 bits for 3×3 ones.
    #[default]
    Int8,
    /// 16 bits for 3×3 convolutions, and floats for the rest.
    Int16,
    /// Floats throughout.
    Float32,
}
