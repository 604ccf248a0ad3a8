//! The value of an option that is set by name.

use crate::budget::Quota;
use crate::picture::{Camera, Environment};

/// A value for [`Settings::from_options`](crate::Settings::from_options).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum OptionValue {
    /// For a switch.
    Bool(bool),
    /// For a count, an index or any other number.
    Integer(i128),
    /// For a number that need not be whole.
    Float(f64),
    /// For a name, or any value as the command line spells it.
    Text(String),
    /// For a size, a region, a vector, a colour's three bytes, or a matrix row by row.
    List(Vec<Self>),
    /// For the environment.
    Environment(Environment),
    /// For `seen_by`.
    Camera(Box<Camera>),
    /// For the quota.
    Quota(Quota),
}

impl OptionValue {
    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn integer<T: TryFrom<i128>>(&self) -> Option<T> {
        match self {
            Self::Integer(integer) => (*integer).try_into().ok(),
            _ => self.text()?.trim().parse::<i128>().ok()?.try_into().ok(),
        }
    }

    pub(super) fn float(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Float(float) => Some(float),
            _ => self.text()?.trim().parse().ok(),
        }
    }

    /// Exactly `N` items, from a list or from text that one of the separators divides.
    pub(super) fn array<T, const N: usize>(
        &self,
        separators: &[char],
        item: fn(&Self) -> Option<T>,
    ) -> Option<[T; N]> {
        self.items(separators, item)?.try_into().ok()
    }

    pub(super) fn items<T>(&self, separators: &[char], item: fn(&Self) -> Option<T>) -> Option<Vec<T>> {
        match self {
            Self::List(items) => items.iter().map(item).collect(),
            _ => self.text()?.split(separators).map(|part| item(&Self::Text(part.into()))).collect(),
        }
    }

    /// Ends a message about a list, for those who typed it as text.
    pub(super) fn separator_hint(&self) -> &'static str {
        if self.text().is_some() { " with commas between" } else { "" }
    }
}
