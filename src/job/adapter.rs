//! What is known of a GPU.

/// A GPU, or a program that acts as one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// As its driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub api: String,
    /// Whether it runs on the processor, as Mesa's lavapipe does.
    pub is_software: bool,
}
