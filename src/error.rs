//! Errors and warnings.

use std::fmt;

/// The result of anything in Rushlight that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One problem with a file or a render, as an error or as a warning.
///
/// It displays as a compiler's message does: the cause, the location, and the offending text underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) message: String,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<usize>,
    /// The location and the offending line, formatted for a terminal.
    pub(crate) excerpt: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, line: None, excerpt: None }
    }

    pub(crate) fn in_file(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { file: Some(file.to_string()), ..Self::new(message) }
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file it is about, if any.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line of that file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.excerpt, &self.file) {
            (Some(excerpt), _) => write!(f, "{}\n{excerpt}", self.message),
            (None, Some(file)) => write!(f, "{file}: {}", self.message),
            (None, None) => f.write_str(&self.message),
        }
    }
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused: a file could not be read or written, or threads could not start.
    Io,
    /// A file's content is wrong, or past a limit.
    Content,
    /// The settings or arguments are wrong, or past a limit.
    Settings,
    /// There is no GPU, it has failed, or it cannot draw this scene.
    Device,
    /// The render was stopped through [`Progress::cancel`](crate::Progress::cancel).
    Cancelled,
    /// The work needs more memory than its [`Quota`](crate::Quota) allows, or than the process can get.
    OutOfMemory,
    /// The work took longer than its [`Quota`](crate::Quota) allows.
    TimedOut,
}

/// A failure, with everything that was found wrong.
///
/// ```
/// let error = rushlight::Scene::from_text("PRIMITIVE\n RADIUS two").unwrap_err();
/// assert_eq!(error.kind(), rushlight::ErrorKind::Content);
/// assert_eq!(error.diagnostics()[0].line(), Some(2));
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, diagnostic: Diagnostic) -> Self {
        Self { kind, diagnostics: vec![diagnostic], warnings: Vec::new() }
    }

    pub(crate) fn content(diagnostics: Vec<Diagnostic>, warnings: Vec<Diagnostic>) -> Self {
        Self { kind: ErrorKind::Content, diagnostics, warnings }
    }

    /// For a name that is none of the file's clips, variants or the like.
    pub(crate) fn unknown_name<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = known.map(|name| format!("{name:?}")).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        Self::settings(format!("there is no {kind} {name:?}: the file has {known}"))
    }

    pub(crate) fn settings(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Settings, Diagnostic::new(message))
    }

    pub(crate) fn device(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Device, Diagnostic::new(message))
    }

    /// Attributes to this file the diagnostics that name no file.
    pub(crate) fn about(mut self, file: impl fmt::Display) -> Self {
        for cause in &mut self.diagnostics {
            cause.file.get_or_insert_with(|| file.to_string());
        }
        self
    }

    /// As [`about`](Self::about), but only if the work ran out of time or memory.
    pub(crate) fn of_budget_about(self, file: impl fmt::Display) -> Self {
        if matches!(self.kind, ErrorKind::OutOfMemory | ErrorKind::TimedOut) {
            self.about(file)
        } else {
            self
        }
    }

    /// The same failure, as the fault of a file and not of the call.
    pub(crate) fn of_content(self) -> Self {
        Self { kind: if self.kind == ErrorKind::Settings { ErrorKind::Content } else { self.kind }, ..self }
    }

    pub(crate) fn explained_by(mut self, hint: Option<Diagnostic>) -> Self {
        self.diagnostics.extend(hint);
        self
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each cause, in the order of the file. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The warnings found before the failure. A misspelt key among them often explains the error.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&causes.join("\n"))
    }
}

/// Reads like `Display`, because `main` and `unwrap` show this form to people.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}
